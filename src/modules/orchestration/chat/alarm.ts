/** Lets a loop sleep until there is news or its time is up. News that comes while it is awake is kept for it. */
export class Alarm {
  timeIsUp: boolean;
  private hasNews = false;
  private wake?: () => void;
  private readonly timer: NodeJS.Timeout;

  constructor(limitMs: number) {
    this.timeIsUp = limitMs === 0;
    this.timer = setTimeout(() => {
      this.timeIsUp = true;
      this.ring();
    }, limitMs);
  }

  ring(): void {
    this.hasNews = true;
    this.wake?.();
  }

  async sleep(): Promise<void> {
    if (!this.hasNews) await new Promise<void>((resolve) => (this.wake = resolve));
    this.hasNews = false;
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}
