import { getNamedType, isObjectType, type GraphQLObjectType } from 'graphql';
import { APIS } from '../../src/app.module.js';
import { writes, type Operation, type Watch } from '../../src/core/index.js';
import { buildSchema } from '../../src/transports/graphql/schema.js';
import { TOOLS } from '../../src/transports/mcp/tools/index.js';
import { routeOf } from '../../src/transports/rest/routes.js';
import type { Client } from '../support/client.js';

export interface Outcome {
  refused: boolean;
  text: string;
}

type Input = Record<string, unknown>;
/** The outcome of each call by which the transport can send the input; none where it does not offer it. */
export type Transport = (client: Client, operation: Operation, input: Input) => Promise<Outcome[]>;

export const rest: Transport = async (client, operation, input) => {
  const { method, path, pathFields } = routeOf(operation);
  const others = Object.entries(input).filter(([name]) => !pathFields.some((field) => field.name === name));
  const route = path.replaceAll(/\{(\w+)\}/g, (_match, name) => encodeURIComponent(String(input[name])));
  const query = new URLSearchParams(
    others.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
  const { status, text } = ['GET', 'DELETE'].includes(method)
    ? await client.request(method, `${route}?${query}`)
    : await client.request(method, route, Object.fromEntries(others));
  return [{ refused: status >= 400, text }];
};

export const mcp: Transport = async (client, operation, { workspace, ...input }) => {
  const outcomes = [];
  for (const tool of TOOLS) {
    for (const { name: action, offered } of tool.actions.filter((candidate) => candidate.operation === operation)) {
      if (!Object.keys(input).every((field) => offered.has(field))) continue;
      const args = Object.fromEntries(Object.entries(input).map(([field, value]) => [offered.get(field).name, value]));
      const { isError, text } = await client.call(tool.name, { ...args, action, workspace });
      outcomes.push({ refused: isError, text });
    }
  }
  return outcomes;
};

const schema = buildSchema(APIS, () => null);
const RELATIONS = new Set(APIS.flatMap((api) => api.relations ?? []).map((relation) => relation.name));

/** Every field to the given depth. Nested fields may be refused on their own, so they can be left out. */
function selection(type: GraphQLObjectType, depth: number, nested: boolean): string {
  const fields = Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type);
    if (!nested && field.resolve && RELATIONS.has(field.name)) return [];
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

export const graphql: Transport = async (client, operation, input) => {
  const outcomes = [];
  for (const nested of writes(operation) ? [false] : [false, true]) {
    const reply = await client.graphql(
      documentFor(writes(operation) ? 'mutation' : 'query', operation, input, nested),
      input,
    );
    outcomes.push({ refused: !reply.data?.[operation.name], text: JSON.stringify(reply) });
  }
  return outcomes;
};
