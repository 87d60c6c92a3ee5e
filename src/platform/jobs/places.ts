import { halfOfWhatIsLeft, type ShareRule } from '../../core/index.js';
import type { JobHandler, Ticket } from './job.js';

/** Each job begins with a few statements, which queue for the same connections as calls do. */
export const STARTS_AT_ONCE = 16;

/** One handler's places in this process, and whose jobs get them. */
export class Places {
  readonly inAll: number;
  readonly inALane: number;
  private readonly workspaceMayTake: ShareRule;
  private readonly held = new Map<number, Ticket>();
  /** When each workspace and lane with work due last had a job chosen, as a count of choices. */
  private lastTurns = new Map<string, number>();
  private turn = 0;

  constructor({ concurrency = 1, laneConcurrency = concurrency }: Omit<JobHandler<unknown>, 'name' | 'run'>) {
    this.inAll = concurrency;
    this.inALane = laneConcurrency;
    this.workspaceMayTake = halfOfWhatIsLeft(concurrency);
  }

  get areFull(): boolean {
    return this.held.size >= this.inAll;
  }

  /** Says whether there was room. */
  take(ticket: Ticket): boolean {
    const fits = this.fits(ticket, [...this.held.values()]);
    if (fits) this.held.set(ticket.id, ticket);
    return fits;
  }

  release({ id }: Ticket): void {
    this.held.delete(id);
  }

  /** Picks the jobs to start now from those that are due, which come oldest first. Whoever was served longest ago goes first. */
  choose<Job extends Ticket>(due: readonly Job[]): Job[] {
    const parties = due.flatMap((job) => [workspaceOf(job), job.lane]);
    this.lastTurns = new Map(parties.map((party) => [party, this.lastTurnOf(party)]));
    const held = [...this.held.values()];
    const chosen: Job[] = [];
    let candidates = due;
    while (chosen.length < STARTS_AT_ONCE) {
      const taken = [...held, ...chosen];
      candidates = candidates.toSorted((a, b) => this.inOrderOfTurn(a, b));
      const index = candidates.findIndex((job) => this.fits(job, taken));
      const job = candidates[index];
      if (!job) break;
      chosen.push(job);
      this.lastTurns.set(workspaceOf(job), ++this.turn).set(job.lane, this.turn);
      candidates = candidates.slice(index + 1);
    }
    return chosen;
  }

  private inOrderOfTurn(a: Ticket, b: Ticket): number {
    const byWorkspace = this.lastTurnOf(workspaceOf(a)) - this.lastTurnOf(workspaceOf(b));
    return byWorkspace || this.lastTurnOf(a.lane) - this.lastTurnOf(b.lane);
  }

  private lastTurnOf(party: string): number {
    return this.lastTurns.get(party) ?? 0;
  }

  private fits(ticket: Ticket, taken: readonly Ticket[]): boolean {
    if (taken.length >= this.inAll || taken.some(({ id }) => id === ticket.id)) return false;
    if (taken.filter(({ lane }) => lane === ticket.lane).length >= this.inALane) return false;
    const workspace = workspaceOf(ticket);
    const ofWorkspace = taken.filter(({ lane }) => lane.startsWith(workspace));
    return workspace === '' || this.workspaceMayTake(ofWorkspace.length, taken.length);
  }
}

function workspaceOf({ lane }: Ticket): string {
  return lane.split('/', 1)[0]!;
}
