import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Executor } from '../../core/index.js';
import { Workbench } from '../../modules/agents/index.js';
import { Toolbox } from './toolbox.js';
import { TOOLS } from './tools/index.js';

const RULEBOOK_TOOLS = new Set(['list_docs', 'get_doc']);

/** Gives delegated workers the tools that an MCP client has for maps, with the same wording and replies. */
@Injectable()
export class WorkerTools implements OnModuleInit {
  private readonly tools = TOOLS.filter(({ name, toolset }) => toolset === 'maps' || RULEBOOK_TOOLS.has(name));

  constructor(
    private readonly workbench: Workbench,
    private readonly executor: Executor,
  ) {}

  onModuleInit(): void {
    this.workbench.equipWith((principal, run) => new Toolbox(this.tools, this.executor, { principal, run }));
  }
}
