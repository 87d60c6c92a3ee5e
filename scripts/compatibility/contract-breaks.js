import { buildSchema, findBreakingChanges } from 'graphql';
import { resolve, schemaComparer } from './schema-breaks.js';

const COMPARERS = {
  'events.json': (released, current) => eventBreaks(JSON.parse(released), JSON.parse(current)),
  'mcp-tools.json': (released, current) => toolBreaks(JSON.parse(released), JSON.parse(current)),
  'openapi.json': (released, current) => routeBreaks(JSON.parse(released), JSON.parse(current)),
  'schema.graphql': graphqlBreaks,
  'session.graphql': graphqlBreaks,
};

export const CONTRACT_FILES = Object.keys(COMPARERS);

/** What a client of the released contracts could trip over in the current ones. Each is its files' texts, by name. */
export function contractBreaks(released, current) {
  return Object.entries(released).flatMap(([file, text]) => {
    const breaks = file in current ? COMPARERS[file](text, current[file]) : ['was removed'];
    return [...breaks].map((sentence) => `${file}: ${sentence}`);
  });
}

function graphqlBreaks(released, current) {
  return findBreakingChanges(buildSchema(released), buildSchema(current)).map(({ description }) => description);
}

function* eventBreaks(released, current) {
  const breaks = schemaComparer(released, current);
  for (const [type, { data }] of Object.entries(released.events))
    yield* breaks('output', type, data, current.events[type]?.data);
}

/** A tool's actions are the values of its `action` argument. */
function* toolBreaks(released, current) {
  const breaks = schemaComparer(released, current);
  for (const { name, inputSchema } of released.tools)
    yield* breaks('input', name, inputSchema, current.tools.find((tool) => tool.name === name)?.inputSchema);
}

function* routeBreaks(released, current) {
  const breaks = schemaComparer(released, current);
  const successors = routesOf(current);
  for (const [route, was] of routesOf(released)) {
    const now = successors.get(route);
    if (!now) {
      yield `${route} was removed`;
      continue;
    }
    // Generated clients name their methods after it.
    if (now.operationId !== was.operationId) yield `${route} is no longer called ${was.operationId}`;
    yield* breaks('input', `${route} request`, was.request, now.request);
    for (const [name, reply] of Object.entries(was.replies))
      yield* breaks('output', `${route} ${name} reply`, reply, now.replies[name]);
  }
}

function routesOf(document) {
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [
      `${method.toUpperCase()} ${path}`,
      {
        operationId: operation.operationId,
        request: requestOf(document, operation),
        replies: repliesOf(document, operation),
      },
    ]),
  );
  return new Map(routes);
}

/** The parameters and the body, as the properties of one object. */
function requestOf(document, { parameters = [], requestBody }) {
  const parts = parameters
    .map((node) => resolve(document, node))
    .map((parameter) => ({ ...parameter, name: `${parameter.in}.${parameter.name}` }));
  if (requestBody) parts.push({ ...requestBody, ...requestBody.content['application/json'], name: 'body' });
  return {
    properties: Object.fromEntries(parts.map(({ name, schema }) => [name, schema])),
    required: parts.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** By status and media type. */
function repliesOf(document, { responses }) {
  const replies = Object.entries(responses).flatMap(([status, response]) =>
    Object.entries(resolve(document, response).content ?? {}).map(([type, { schema }]) => [
      `${status} ${type}`,
      schema,
    ]),
  );
  return Object.fromEntries(replies);
}
