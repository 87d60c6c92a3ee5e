import { enterWorkspace, objectionTo, quote, reachOf, Refusal, writes } from '../../core/index.js';
import type { Executor, JsonSchema, Operation, Principal, RawInput, Toolset } from '../../core/index.js';
import { toRefusal } from '../http/failure.js';
import { withinBudget } from './reply-budget.js';
import type { Run, Tool } from './tool.js';

export type ToolListing = {
  name: string;
  description: string;
  inputSchema: JsonSchema & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint: boolean };
};

export type ToolResult = { content: { type: 'text'; text: string }[]; isError?: boolean };

export interface ToolCaller {
  principal: Principal;
  /** From the address; undefined is all of them. */
  toolsets?: readonly Toolset[];
  idempotencyKey?: string;
}

export function describeTool(tool: Tool, { takesWorkspace = true, actions = tool.actions } = {}): ToolListing {
  const { name, description, inputSchema, destructive } = tool;
  const readOnlyHint = !actions.some(({ operation }) => writes(operation));
  const { action } = inputSchema.properties ?? {};
  const usable = action && { action: { ...action, enum: actions.map((offered) => offered.name ?? '') } };
  const properties = { ...inputSchema.properties, ...usable, ...(takesWorkspace && { workspace: { type: 'string' } }) };
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object', properties },
    annotations: { readOnlyHint, ...(!readOnlyHint && { destructiveHint: destructive }), openWorldHint: false },
  };
}

/** The tools as one request's caller sees them. */
export class Toolbox {
  constructor(
    private readonly tools: readonly Tool[],
    private readonly executor: Executor,
    private readonly caller: ToolCaller,
  ) {}

  list(): ToolListing[] {
    const takesWorkspace = ['workspace', 'full'].includes(reachOf(this.caller.principal.key));
    return this.tools.flatMap((tool) => {
      const actions = tool.actions.filter(({ operation }) => this.mayUse(operation));
      return this.inToolsets(tool) && actions.length > 0 ? [describeTool(tool, { takesWorkspace, actions })] : [];
    });
  }

  async call(name: string, { workspace, ...input }: RawInput = {}): Promise<ToolResult> {
    const { principal, idempotencyKey } = this.caller;
    const run: Run = (operation, fields) =>
      this.executor.execute(operation, { principal, idempotencyKey, input: { ...fields, workspace } });
    const { refusalPrefix = '' } = this.tools.find((tool) => tool.name === name) ?? {};
    try {
      const tool = this.find(name);
      return { content: [{ type: 'text', text: withinBudget(await tool.call(input, run), tool.rest) }] };
    } catch (error) {
      return {
        content: [{ type: 'text', text: withinBudget(refusalPrefix + toRefusal(error).message) }],
        isError: true,
      };
    }
  }

  /** A tool that the key may not use is found all the same, so that the executor can say why not. */
  private find(name: string): Tool {
    const tool = this.tools.find((candidate) => candidate.name === name);
    if (!tool) {
      const offered = this.list().map((listing) => listing.name);
      throw new Refusal('not_found', `There is no tool ${quote(name)}. Yours are: ${offered.join(', ')}.`);
    }
    if (this.inToolsets(tool)) return tool;
    throw new Refusal('forbidden', `${name} is in the ${tool.toolset} toolset. Add that to ?toolsets= in the address.`);
  }

  private inToolsets({ toolset }: Tool): boolean {
    return this.caller.toolsets?.includes(toolset) ?? true;
  }

  private mayUse(operation: Operation): boolean {
    const { principal } = this.caller;
    return principal.memberships.some(
      ({ workspace }) => !objectionTo(enterWorkspace(principal, workspace.id), operation.permission, writes(operation)),
    );
  }
}
