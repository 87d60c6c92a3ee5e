/** Text from a file must not be able to send control sequences to the terminal. */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}

const LOG_EVERY_MS = 2000;

/** Shows progress on stderr: one line that is rewritten on a terminal, and a line now and then in a log. */
export class StatusLine {
  private loggedAt = Date.now();

  show(text: string): void {
    const { stderr } = process;
    if (stderr.isTTY) {
      this.clear();
      stderr.write(printable(text).slice(0, stderr.columns - 1));
    } else if (Date.now() - this.loggedAt >= LOG_EVERY_MS) {
      this.loggedAt = Date.now();
      console.error(printable(text));
    }
  }

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
