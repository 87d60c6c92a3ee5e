import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  InitializeRequestSchema,
  isJSONRPCRequest,
  PaginatedRequestSchema,
  ReadResourceRequestSchema,
  type JSONRPCMessage,
} from '@modelcontextprotocol/sdk/types.js';

const LIST = { schema: PaginatedRequestSchema, takes: 'at most a `cursor`, as text' };
const METHODS = new Map([
  ['initialize', { schema: InitializeRequestSchema, takes: '`protocolVersion`, `capabilities` and `clientInfo`' }],
  ['tools/call', { schema: CallToolRequestSchema, takes: "the tool's `name`, and its `arguments` as an object" }],
  [
    'prompts/get',
    { schema: GetPromptRequestSchema, takes: "the prompt's `name`, and its `arguments` as an object of texts" },
  ],
  ['resources/read', { schema: ReadResourceRequestSchema, takes: 'a `uri` from resources/list' }],
  ...['tools', 'prompts', 'resources', 'resources/templates'].map((kind) => [`${kind}/list`, LIST] as const),
] as [string, typeof LIST][]);

/** Returns the error for a request whose `params` are malformed, which the SDK would report as an internal error. */
export function reasonToRefuseParams(message: unknown): JSONRPCMessage | undefined {
  if (!isJSONRPCRequest(message)) return undefined;
  const { id, method } = message;
  const expected = METHODS.get(method);
  const issue = expected?.schema.safeParse(message).error?.issues[0];
  if (!expected || !issue) return undefined;
  const sentence = `\`${issue.path.join('.')}\` is missing or malformed. In \`params\`, ${method} takes ${expected.takes}.`;
  return { jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidParams, message: sentence } };
}

/** Some clients send a tool's arguments as JSON text, or as null when there are none. */
export function withParsedArguments(message: unknown): unknown {
  if (!isJSONRPCRequest(message) || message.method !== 'tools/call' || !message.params) return message;
  return { ...message, params: { ...message.params, arguments: fromText(message.params.arguments) ?? {} } };
}

function fromText(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return value === '' ? null : JSON.parse(value);
  } catch {
    return value;
  }
}
