import { Injectable } from '@nestjs/common';
import type { JsonSchema, Principal, RawInput } from '../../../core/index.js';

export interface ToolKit {
  list(): { name: string; description: string; inputSchema: JsonSchema }[];
  /** A refusal is a result too. */
  call(name: string, input: RawInput): Promise<{ content: { type: string; text?: string }[]; isError?: boolean }>;
}

type Outfitter = (principal: Principal, run: string) => ToolKit;

/** Where workers get their tools. Their wording belongs to the MCP adapter, which a module may not import. */
@Injectable()
export class Workbench {
  private outfitter?: Outfitter;

  equipWith(outfitter: Outfitter): void {
    this.outfitter = outfitter;
  }

  kitFor(principal: Principal, run: string): ToolKit {
    if (!this.outfitter) throw new Error('No adapter has equipped the workbench');
    return this.outfitter(principal, run);
  }
}
