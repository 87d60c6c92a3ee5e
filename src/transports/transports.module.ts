import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import type { ModuleApi } from '../core/index.js';
import { IdentityModule } from '../modules/identity/index.js';
import { KeptReplies } from '../platform/index.js';
import { graphqlModule } from './graphql/graphql.module.js';
import { SessionController } from './graphql/session.controller.js';
import { BackupController } from './http/backup.controller.js';
import { DoctorController } from './http/doctor.controller.js';
import { MetricsController } from './http/metrics.controller.js';
import { HealthController } from './http/health.controller.js';
import { ProblemFilter } from './http/problem.filter.js';
import { McpController } from './mcp/mcp.controller.js';
import { OpenCalls } from './mcp/open-calls.js';
import { WorkerTools } from './mcp/worker-tools.js';
import { restController } from './rest/rest.controller.js';

@Module({})
export class TransportsModule {
  static register(apis: readonly ModuleApi[]): DynamicModule {
    return {
      module: TransportsModule,
      imports: [graphqlModule(apis), IdentityModule],
      controllers: [
        BackupController,
        HealthController,
        MetricsController,
        DoctorController,
        SessionController,
        McpController,
        restController(apis.flatMap((api) => api.operations)),
      ],
      providers: [KeptReplies, OpenCalls, WorkerTools, { provide: APP_FILTER, useClass: ProblemFilter }],
    };
  }
}
