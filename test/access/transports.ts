import { getNamedType, isObjectType, type GraphQLObjectType } from 'graphql';
import { APIS } from '../../src/app.module.js';
import { fieldsOf, writes, type Operation, type Watch } from '../../src/core/index.js';
import { buildSchema } from '../../src/transports/graphql/schema.js';
import { TOOLS } from '../../src/transports/mcp/tools/index.js';
import { routeOf } from '../../src/transports/rest/routes.js';
import type { Client } from '../support/client.js';

export interface Outcome {
  refused: boolean;
  text: string;
}

export type Input = Record<string, unknown>;
/** The outcome of each call by which the transport can send the input; none where it does not offer it. */
export type Transport = (client: Client, operation: Operation, input: Input) => Promise<Outcome[]>;

const asText = (value: unknown) => (typeof value === 'string' ? value.toWellFormed() : JSON.stringify(value));

export const rest: Transport = async (client, operation, input) => {
  const { method, path, pathFields } = routeOf(operation);
  const others = Object.entries(input).filter(([name]) => !pathFields.some((field) => field.name === name));
  const route = path.replaceAll(/\{(\w+)\}/g, (_match, name) => encodeURIComponent(asText(input[name])));
  const query = new URLSearchParams(others.map(([name, value]) => [name, asText(value)]));
  const { status, text } = ['GET', 'DELETE'].includes(method)
    ? await client.request(method, `${route}?${query}`)
    : await client.request(method, route, Object.fromEntries(others));
  return [{ refused: status >= 400, text }];
};

/** Every action of a tool that runs the operation. */
export const actionsFor = (operation: Operation) =>
  TOOLS.flatMap((tool) =>
    tool.actions.filter((action) => action.operation === operation).map((action) => ({ tool: tool.name, ...action })),
  );

type Action = ReturnType<typeof actionsFor>[number];

export async function callTool(
  client: Client,
  { tool, name: action, offered }: Action,
  { workspace, ...input }: Input,
): Promise<Outcome> {
  const args = Object.fromEntries(Object.entries(input).map(([field, value]) => [offered.get(field).name, value]));
  const params = { name: tool, arguments: { ...args, action, workspace } };
  const { body, text } = await client.http('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  // A request can be turned away before any tool sees it.
  return body?.result
    ? { refused: Boolean(body.result.isError), text: body.result.content[0].text }
    : { refused: true, text };
}

/** The tool calls that can carry the input. */
function toolCallsFor(operation: Operation, input: Input) {
  return actionsFor(operation)
    .filter(({ offered }) => Object.keys(input).every((field) => field === 'workspace' || offered.has(field)))
    .map((action) => (client: Client) => callTool(client, action, input));
}

export const mcp: Transport = async (client, operation, input) => {
  const outcomes = [];
  for (const call of toolCallsFor(operation, input)) outcomes.push(await call(client));
  return outcomes;
};

const schema = buildSchema(APIS, () => null);
const RELATIONS = new Set(APIS.flatMap((api) => api.relations ?? []).map((relation) => relation.name));
/** A reply's own field may have the name of another type's relation. */
const OWN_FIELDS = new Set(
  APIS.flatMap((api) => api.operations).flatMap(({ output }) =>
    fieldsOf(output).map(({ name }) => `${output.name}.${name}`),
  ),
);

/** Every field to the given depth. Nested fields may be refused on their own, so they can be left out. */
function selection(type: GraphQLObjectType, depth: number, nested: boolean): string {
  const fields = Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type);
    if (!nested && field.resolve && RELATIONS.has(field.name) && !OWN_FIELDS.has(`${type.name}.${field.name}`))
      return [];
    if (!isObjectType(inner)) return [field.name];
    return depth > 0 ? [`${field.name} ${selection(inner, depth - 1, nested)}`] : [];
  });
  return `{ __typename ${fields.join(' ')} }`;
}

export function documentFor(
  kind: 'query' | 'mutation' | 'subscription',
  { name }: Operation | Watch,
  input: Input,
  nested: boolean,
) {
  const field = schema.getRootType(kind as never).getFields()[name];
  const args = field.args.filter((arg) => arg.name in input);
  const listed = (parts: string[]) => (parts.length > 0 ? `(${parts.join(', ')})` : '');
  const call = `${name}${listed(args.map((arg) => `${arg.name}: $${arg.name}`))}`;
  const fields = selection(getNamedType(field.type) as GraphQLObjectType, 2, nested);
  return `${kind}${listed(args.map((arg) => `$${arg.name}: ${arg.type}`))} { ${call} ${fields} }`;
}

async function askGraphql(client: Client, operation: Operation, input: Input, nested: boolean): Promise<Outcome> {
  const document = documentFor(writes(operation) ? 'mutation' : 'query', operation, input, nested);
  const reply = await client.graphql(document, input);
  return { refused: !reply.data?.[operation.name], text: JSON.stringify(reply) };
}

export const graphql: Transport = async (client, operation, input) => {
  const outcomes = [];
  for (const nested of writes(operation) ? [false] : [false, true])
    outcomes.push(await askGraphql(client, operation, input, nested));
  return outcomes;
};

/** Each single call that can carry the input. A GraphQL query asks for its nested fields too. */
export function waysToSend(operation: Operation, input: Input) {
  return [
    { via: 'rest', send: async (client: Client) => (await rest(client, operation, input))[0] },
    { via: 'graphql', send: (client: Client) => askGraphql(client, operation, input, !writes(operation)) },
    ...toolCallsFor(operation, input).map((send) => ({ via: 'mcp', send })),
  ];
}
