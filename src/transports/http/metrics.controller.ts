import { hash, timingSafeEqual } from 'node:crypto';
import { Controller, Get, Req, Res, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Authenticator, Executor, Transactions } from '../../core/index.js';
import { requireOperator } from '../../modules/identity/index.js';
import { backlogOf, Settings } from '../../platform/index.js';

const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10];

/** Serves this process's metrics to Prometheus. Every label comes from a closed list, never from a caller. */
@Controller('metrics')
export class MetricsController implements OnModuleInit {
  private readonly registry = new Registry();
  private readonly backlog = new Gauge({
    name: 'throughline_backlog',
    help: 'Work that waits in the store, which all instances share',
    labelNames: ['queue'],
    registers: [this.registry],
  });

  constructor(
    private readonly executor: Executor,
    private readonly authenticator: Authenticator,
    private readonly store: Transactions,
    private readonly settings: Settings,
    private readonly http: HttpAdapterHost,
  ) {}

  onModuleInit(): void {
    const registers = [this.registry];
    const calls = new Counter({
      name: 'throughline_operations_total',
      help: 'Operations on any transport',
      labelNames: ['operation', 'outcome'],
      registers,
    });
    const times = new Histogram({
      name: 'throughline_operation_seconds',
      help: 'How long operations take',
      labelNames: ['operation'],
      buckets: BUCKETS,
      registers,
    });
    const requests = new Counter({
      name: 'throughline_http_requests_total',
      help: 'HTTP requests',
      labelNames: ['route', 'status'],
      registers,
    });
    this.executor.observe((operation, outcome, seconds) => {
      calls.inc({ operation, outcome });
      times.observe({ operation }, seconds);
    });
    this.http.httpAdapter.getInstance<FastifyInstance>().addHook('onResponse', async (request, { statusCode }) => {
      requests.inc({ route: request.routeOptions.url ?? 'none', status: statusCode });
    });
  }

  @Get()
  async scrape(@Req() { headers }: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    if (!this.isScraper(headers.authorization)) {
      await requireOperator(
        this.store,
        await this.authenticator.authenticate(headers.authorization),
        'Metrics span every workspace',
      );
    }
    // The default metrics sample the event loop for as long as the process lives, so they begin with the first scrape.
    if (!this.registry.getSingleMetric('nodejs_version_info')) collectDefaultMetrics({ register: this.registry });
    // If the database is down, the other metrics are still served.
    const waiting = await this.store.read(backlogOf).catch(() => ({}));
    this.backlog.reset();
    for (const [queue, length] of Object.entries<number>(waiting)) this.backlog.set({ queue }, length);
    await reply.type(this.registry.contentType).send(await this.registry.metrics());
  }

  private isScraper(authorization = ''): boolean {
    const { metricsToken } = this.settings;
    return metricsToken !== undefined && timingSafeEqual(digestOf(authorization), digestOf(`Bearer ${metricsToken}`));
  }
}

function digestOf(text: string): Buffer {
  return hash('sha256', text, 'buffer');
}
