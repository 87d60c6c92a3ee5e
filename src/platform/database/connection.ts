import { DataSource, type DataSourceOptions } from 'typeorm';
import type { Shape } from '../../core/index.js';
import type { Settings } from '../config/settings.js';
import { explainConnectionFailure } from '../host/connection-advice.js';
import { StartupError } from '../startup-error.js';
import { SnakeCaseColumns } from './columns.js';
import { EngineSocket } from './embedded/engine-socket.js';
import { MIGRATIONS } from './migrations/index.js';
import { PreparingClient } from './preparing-client.js';

const SERVER_POOL_SIZE = 16;
/** Also how long a call may queue for a free connection. */
const CONNECT_TIMEOUT_MS = 30_000;

export interface Connection {
  source: DataSource;
  embedded: boolean;
  close(): Promise<void>;
}

export function connect(settings: Settings, entities: Shape[]): Promise<Connection> {
  const common = {
    type: 'postgres',
    entities,
    migrations: MIGRATIONS,
    namingStrategy: new SnakeCaseColumns(),
    installExtensions: false,
    parseInt8: true,
    // Silent unless DEBUG asks: the default logger prints a failed migration, which the caller reports already.
    logger: 'debug',
    connectTimeoutMS: CONNECT_TIMEOUT_MS,
    extra: { Client: PreparingClient },
  } satisfies DataSourceOptions;
  return settings.databaseUrl
    ? connectToServer({ ...common, url: settings.databaseUrl, poolSize: SERVER_POOL_SIZE })
    : connectToEmbedded(common, settings.dataDirectory);
}

type PostgresOptions = DataSourceOptions & { type: 'postgres' };

async function connectToServer(options: PostgresOptions): Promise<Connection> {
  try {
    const source = await new DataSource(options).initialize();
    return { source, embedded: false, close: () => source.destroy() };
  } catch (error) {
    throw new StartupError(explainConnectionFailure(error as Error));
  }
}

async function connectToEmbedded(options: PostgresOptions, dataDirectory: string): Promise<Connection> {
  // Loaded on demand, so that a process on a PostgreSQL server does not carry the engine.
  const { openEngine } = await import('./embedded/engine.js');
  const engine = await openEngine(dataDirectory);
  const source = await new DataSource({
    ...options,
    username: 'postgres',
    database: 'postgres',
    ssl: false,
    poolSize: 1,
    extra: { ...options.extra, stream: () => new EngineSocket(engine.pglite), idleTimeoutMillis: 0 },
  }).initialize();
  return { source, embedded: true, close: () => source.destroy().finally(engine.close) };
}
