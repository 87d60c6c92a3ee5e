import type { FieldSpec, JsonSchema, Operation, RawInput, Toolset } from '../../core/index.js';
import type { Reply, ReplyLimit } from './reply-limit.js';

/** Executes an operation as the tool's caller, in the workspace that the call named. */
export type Run = <Input extends object, Output extends object>(
  operation: Operation<Input, Output>,
  input: Partial<Input> | RawInput,
) => Promise<Output>;

export type { Reply };

/** A reply with a picture after its text. */
export class Illustrated {
  constructor(
    readonly reply: Reply,
    readonly image: Image,
  ) {}
}

/** `data` is base64. */
export type Image = { mimeType: string; data: string };

/** One operation as a tool offers it. */
export interface ToolAction {
  /** The value of `action` that selects it, where the tool has several. */
  name?: string;
  operation: Operation;
  /** Its arguments under the tool's names, by the operation's name for each. */
  offered: ReadonlyMap<string, FieldSpec>;
}

export interface Tool {
  name: string;
  description: string;
  toolset: Toolset;
  /** What it can execute. A key that may use none of them is not offered the tool. */
  actions: readonly ToolAction[];
  /** Whether it can remove or overwrite, as opposed to only adding. */
  destructive: boolean;
  inputSchema: JsonSchema;
  /** What a reply that was cut adds to its notice, such as a cheaper way to a part of it. */
  rest?: string;
  /** Arguments that a key narrowed to one map is not offered. */
  needlessWhenNarrowed?: readonly string[];
  refusalPrefix?: string;
  call(input: RawInput, run: Run, limit: ReplyLimit): Promise<Reply>;
}

/** What a tool's listing is made from. */
export type ToolFace = Omit<Tool, 'toolset' | 'call'>;
