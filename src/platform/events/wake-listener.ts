import pg from 'pg';
import { BackgroundTask } from '../background-task.js';

export const EVENTS_CHANNEL = 'throughline_events';
const RECONNECT_MS = 5000;

/** Holds one connection outside the pool, to hear that another process has numbered events. */
export class WakeListener {
  private readonly keeper = new BackgroundTask(WakeListener.name, () => this.ensureListening(), RECONNECT_MS);
  private client?: pg.Client;

  constructor(
    private readonly connectionString: string,
    private readonly onWake: () => void,
  ) {}

  start(): void {
    this.keeper.soon();
  }

  async stop(): Promise<void> {
    await this.keeper.stop();
    await this.client?.end();
  }

  private async ensureListening(): Promise<void> {
    if (this.client) return;
    const client = new pg.Client({ connectionString: this.connectionString, connectionTimeoutMillis: RECONNECT_MS });
    client.on('notification', this.onWake);
    client.on('error', () => void client.end());
    client.on('end', () => (this.client = undefined));
    await client.connect();
    await client.query(`LISTEN ${EVENTS_CHANNEL}`);
    this.client = client;
  }
}
