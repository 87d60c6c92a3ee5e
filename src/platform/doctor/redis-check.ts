import { ok, problem, type Finding } from './finding.js';

/** They fall in slots all over a cluster, so some belong to another shard if there is one. */
const PROBES = Array.from({ length: 32 }, (_, n) => `throughline:probe:${n}`);
const SHARDED =
  'REDIS_URL names one shard of a Redis cluster, which refuses the keys of the others, so servers may run jobs and count calls ' +
  'by themselves. Use a single Redis, a cluster of one shard, or an endpoint that routes for the cluster.';

export async function examineRedis(url: string): Promise<Finding> {
  const { Redis } = await import('ioredis');
  const redis = new Redis(url, { retryStrategy: () => null, commandTimeout: 3000 });
  let cause: Error | undefined;
  redis.on('error', (error) => (cause ??= error));
  try {
    await Promise.all(PROBES.map((key) => redis.exists(key)));
    return ok('Redis answers.');
  } catch (error) {
    if ((error as Error).message.startsWith('MOVED ')) return problem(SHARDED);
    return problem(`Redis does not answer at REDIS_URL: ${(cause ?? (error as Error)).message}.`);
  } finally {
    redis.disconnect();
  }
}
