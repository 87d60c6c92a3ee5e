import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import type { ModuleApi } from '../core/index.js';
import { graphqlModule } from './graphql/graphql.module.js';
import { HealthController } from './http/health.controller.js';
import { ProblemFilter } from './http/problem.filter.js';
import { McpController } from './mcp/mcp.controller.js';
import { restController } from './rest/rest.controller.js';

@Module({})
export class TransportsModule {
  static register(apis: readonly ModuleApi[]): DynamicModule {
    return {
      module: TransportsModule,
      imports: [graphqlModule(apis)],
      controllers: [HealthController, McpController, restController(apis.flatMap((api) => api.operations))],
      providers: [{ provide: APP_FILTER, useClass: ProblemFilter }],
    };
  }
}
