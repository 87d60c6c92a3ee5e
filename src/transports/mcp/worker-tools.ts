import { Injectable } from '@nestjs/common';
import { Executor, Extends, type Principal } from '../../core/index.js';
import { ToolProvider } from '../../modules/agents/index.js';
import { KeptReplies } from '../../platform/index.js';
import { Toolbox } from './toolbox.js';
import { TOOLS } from './tools/index.js';

const RULEBOOK_TOOLS = new Set(['list_docs', 'get_doc']);

/** Gives delegated workers the tools that an MCP client has for maps, with the same wording and replies. */
@Injectable()
@Extends(ToolProvider)
export class WorkerTools implements ToolProvider {
  private readonly tools = TOOLS.filter(({ name, toolset }) => toolset === 'maps' || RULEBOOK_TOOLS.has(name));

  constructor(
    private readonly executor: Executor,
    private readonly kept: KeptReplies,
  ) {}

  toolsFor(principal: Principal, turnId: string): Toolbox {
    // A turn's model has read nothing of what the person who started it has, and the other way round.
    const worker = { ...principal, instance: `turn:${turnId}` };
    return new Toolbox(this.tools, this.executor, this.kept, { principal: worker, run: turnId });
  }
}
