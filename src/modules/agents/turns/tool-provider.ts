import { ExtensionPoint, type JsonSchema, type Principal, type RawInput } from '../../../core/index.js';

export interface ToolKit {
  list(): { name: string; description: string; inputSchema: JsonSchema }[];
  /** A refusal is a result too. */
  call(name: string, input: RawInput): Promise<{ content: { type: string; text?: string }[]; isError?: boolean }>;
}

/** Gives a delegated turn its tools. Their wording belongs to the MCP adapter, which a module may not import. */
export interface ToolProvider {
  toolsFor(principal: Principal, turnId: string): ToolKit;
}

export const ToolProvider = new ExtensionPoint<ToolProvider>('ToolProvider');
