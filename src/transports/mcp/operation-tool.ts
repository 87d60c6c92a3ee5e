import { snakeCase } from 'change-case';
import { decode, fieldsOf, NoInput } from '../../core/index.js';
import type { Operation, RawInput, Shape, Toolset } from '../../core/index.js';
import { ArgumentMap, type ArgumentStyle, type Spelling } from './arguments.js';
import type { ReplyLimit } from './reply-limit.js';
import type { Reply, Run, Tool } from './tool.js';

export const CAMEL_CASE: Spelling = { spell: (field) => field, nullClears: true, nested: false };
export const SNAKE_CASE: Spelling = { spell: (field) => snakeCase(field), nullClears: false, nested: true };

export interface Binding<Input extends object, Output extends object, Options extends object> {
  operation: Operation<Input, Output>;
  arguments?: Partial<Record<keyof Input & string, ArgumentStyle>>;
  /** Arguments that shape the reply and never reach the operation. */
  options?: Shape<Options>;
  /** Adjusts or refuses the input, which is in the operation's spelling and not yet validated. */
  prepare?(input: RawInput, call: { options: Options; run: Run }): RawInput | Promise<RawInput>;
  /** Formats the result for an assistant. By default it is sent as it is. */
  reply?(
    output: Output,
    call: { input: RawInput; options: Options; run: Run; limit: ReplyLimit },
  ): Reply | Promise<Reply>;
}

export interface BoundOperation {
  operation: Operation;
  argumentMap: ArgumentMap;
  call(input: RawInput, run: Run, limit: ReplyLimit): Promise<Reply>;
}

export function bind<Input extends object, Output extends object, Options extends object = NoInput>(
  binding: Binding<Input, Output, Options>,
  spelling: Spelling,
): BoundOperation {
  const { operation, options: optionShape = NoInput as Shape<Options> } = binding;
  const optionNames = new Set(fieldsOf(optionShape).map((field) => field.name));
  const ownFields = fieldsOf(operation.input).filter((field) => !optionNames.has(field.name));
  const argumentMap = new ArgumentMap([...ownFields, ...fieldsOf(optionShape)], spelling, binding.arguments);

  async function call(raw: RawInput, run: Run, limit: ReplyLimit): Promise<Reply> {
    const entries = Object.entries(argumentMap.toFields(raw));
    try {
      const options = decode(optionShape, Object.fromEntries(entries.filter(([name]) => optionNames.has(name))));
      const given = Object.fromEntries(entries.filter(([name]) => !optionNames.has(name)));
      const input = (await binding.prepare?.(given, { options, run })) ?? given;
      const output = await run(operation, input);
      return (await binding.reply?.(output, { input, options, run, limit })) ?? output;
    } catch (error) {
      throw argumentMap.respell(error);
    }
  }
  return { operation, argumentMap, call };
}

/** Declares one action of an `actionTool`. */
export function snakeAction<Input extends object, Output extends object, Options extends object = NoInput>(
  binding: Binding<Input, Output, Options>,
): BoundOperation {
  return bind(binding, SNAKE_CASE);
}

type Wording = Pick<Tool, 'name' | 'description' | 'rest'> & Partial<Pick<Tool, 'destructive'>>;

/** Returns a function that declares the tools of one toolset, each of which is one operation. */
export function toolsOf(
  toolset: Toolset,
  spelling: Spelling,
): <Input extends object, Output extends object, Options extends object = NoInput>(
  declaration: Wording & Binding<Input, Output, Options>,
) => Tool {
  return ({ name, description, rest, destructive = false, ...binding }) => {
    const { operation, argumentMap, call } = bind(binding, spelling);
    return {
      name,
      description,
      rest,
      destructive,
      toolset,
      actions: [{ operation, offered: argumentMap.offered }],
      inputSchema: argumentMap.schema,
      call,
    };
  };
}
