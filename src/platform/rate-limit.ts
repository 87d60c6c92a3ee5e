import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import { count, Refusal } from '../core/index.js';
import { Settings } from './config/settings.js';

/** No call waits long for Redis, and a silent one is dropped, after which none waits at all. */
const IMPATIENT = { enableOfflineQueue: false, commandTimeout: 250, socketTimeout: 1000, retryStrategy: () => 1000 };

/** Each key's calls a second: counted in Redis for all instances, and in this process when there is none or it is away. */
@Injectable()
export class RateLimit implements OnModuleInit, OnApplicationShutdown {
  private limiter?: RateLimiterMemory | RateLimiterRedis;
  private redis?: Redis;

  constructor(private readonly settings: Settings) {}

  async onModuleInit(): Promise<void> {
    const { rateLimit: points, redisUrl } = this.settings;
    if (points === 0) return;
    const terms = { points, duration: 1, keyPrefix: 'throughline:calls' };
    this.limiter = new RateLimiterMemory(terms);
    if (!redisUrl) return;
    const ioredis = await import('ioredis');
    // The jobs' connection already reports that Redis is away.
    this.redis = new ioredis.Redis(redisUrl, IMPATIENT).on('error', () => undefined);
    this.limiter = new RateLimiterRedis({ ...terms, storeClient: this.redis, insuranceLimiter: this.limiter });
  }

  onApplicationShutdown(): void {
    this.redis?.disconnect();
  }

  async spend(keyId: string): Promise<void> {
    await this.limiter?.consume(keyId).catch(() => {
      const limit = count(this.settings.rateLimit, 'call');
      throw new Refusal('rate_limited', `This key may make ${limit} a second. Wait a second, then try again.`);
    });
  }
}
