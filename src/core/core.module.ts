import { Global, Module } from '@nestjs/common';
import { Executor } from './executor.js';

@Global()
@Module({ providers: [Executor], exports: [Executor] })
export class CoreModule {}
