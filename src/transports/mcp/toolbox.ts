import { enterWorkspace, reasonToRefuse, quote, reachOf, Refusal, writes } from '../../core/index.js';
import type { Call, Executor, JsonSchema, Operation, Principal, RawInput, Toolset } from '../../core/index.js';
import { toRefusal } from '../http/failure.js';
import { withinBudget } from './reply-budget.js';
import { Illustrated, type Image, type Reply, type Run, type Tool } from './tool.js';

export type ToolListing = {
  name: string;
  description: string;
  inputSchema: JsonSchema & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint: boolean };
};

type Content = { type: 'text'; text: string } | ({ type: 'image' } & Image);

export type ToolResult = { content: Content[]; isError?: boolean };

export interface ToolCaller {
  principal: Principal;
  /** The toolsets that the URL names. Undefined means all of them. */
  toolsets?: readonly Toolset[];
  idempotencyKey?: string;
  /** The delegated turn that is calling. */
  run?: string;
}

export function describeTool(tool: Tool, { isNarrowed = false, actions = tool.actions } = {}): ToolListing {
  const { name, description, inputSchema, destructive } = tool;
  const readOnlyHint = !actions.some(({ operation }) => writes(operation));
  const { action } = inputSchema.properties ?? {};
  const usable = action && { action: { ...action, enum: actions.map((offered) => offered.name ?? '') } };
  const all = Object.entries({ ...inputSchema.properties, ...usable, workspace: { type: 'string' } });
  const needless = isNarrowed ? ['workspace', ...(tool.needlessWhenNarrowed ?? [])] : [];
  const properties = Object.fromEntries(all.filter(([argument]) => !needless.includes(argument)));
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object', properties },
    annotations: { readOnlyHint, ...(!readOnlyHint && { destructiveHint: destructive }), openWorldHint: false },
  };
}

function contentOf(reply: Reply, tool: Tool): Content[] {
  if (reply instanceof Illustrated) return [...contentOf(reply.reply, tool), { type: 'image', ...reply.image }];
  return [{ type: 'text', text: withinBudget(reply, tool.rest) }];
}

/** The tools as one request's caller sees them. */
export class Toolbox {
  constructor(
    private readonly tools: readonly Tool[],
    private readonly executor: Executor,
    private readonly caller: ToolCaller,
  ) {}

  list(): ToolListing[] {
    const isNarrowed = ['branch', 'map'].includes(reachOf(this.caller.principal.key));
    return this.tools.flatMap((tool) => {
      const actions = tool.actions.filter(({ operation }) => this.mayUse(operation));
      return this.inToolsets(tool) && actions.length > 0 ? [describeTool(tool, { isNarrowed, actions })] : [];
    });
  }

  /** Tells whether a tool may take minutes, in which case its response is streamed. */
  isSlow(name: unknown): boolean {
    const { actions = [] } = this.tools.find((tool) => tool.name === name) ?? {};
    return actions.some(({ operation }) => 'runInSteps' in operation && operation.outlivesCaller);
  }

  async call(
    name: string,
    { workspace, ...input }: RawInput = {},
    onProgress?: Call['onProgress'],
  ): Promise<ToolResult> {
    const run: Run = (operation, fields) =>
      this.executor.execute(operation, { ...this.caller, onProgress, input: { ...fields, workspace } });
    const { refusalPrefix = '' } = this.tools.find((tool) => tool.name === name) ?? {};
    try {
      const tool = this.find(name);
      return { content: contentOf(await tool.call(input, run), tool) };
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
      ({ workspace }) =>
        !reasonToRefuse(enterWorkspace(principal, workspace.id), operation.permission, writes(operation)),
    );
  }
}
