import type { MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyRequest } from 'fastify';
import { getOperationAST, Location, validate, type DocumentNode, type GraphQLSchema } from 'graphql';
import type { MercuriusContext } from 'mercurius';
import { Refusal } from '../../core/index.js';
import { rethrowWithCode } from './errors.js';
import { parseWithinLimits } from './query-size.js';
import type { SocketTurns } from './socket-turns.js';

type HookContext = Partial<MercuriusContext> & { socket?: SocketTurns };

/** Refuses the requests that Mercurius would crash on, or refuse without a code. */
export const HOOKS = {
  preParsing(schema, query, context: HookContext) {
    context.socket?.mutations.start(query, context);
    return checkQuery(schema, query, context).catch(rethrowWithCode);
  },
  preValidation: async (_schema, document) => void (await requireSentAsText(document).catch(rethrowWithCode)),
  // No sooner: Mercurius overlooks a `complete` that comes while an earlier hook is waiting.
  preSubscriptionExecution: (schema, document, context) =>
    requireSentAsText(document)
      .then((query) => checkQuery(schema, query, context))
      .catch(rethrowWithCode),
  onResolution: async (_execution, { socket }: HookContext) => socket?.dropIfUnread(),
  onSubscriptionResolution: async (_execution, { socket }: HookContext) => socket?.dropIfUnread(),
} satisfies MercuriusDriverConfig['hooks'];

async function checkQuery(schema: GraphQLSchema, query: string, { reply, socket }: HookContext): Promise<void> {
  if (socket) return socket.inTurn('check', async () => checkSocketQuery(schema, query));
  const document = parseWithinLimits(schema, query);
  if (reply?.request.method === 'GET') requireValidGet(document, reply.request);
}

/** On a socket Mercurius does not validate a subscription, and does not say what is wrong with a query. */
function checkSocketQuery(schema: GraphQLSchema, query: string): void {
  const [mistake] = validate(schema, parseWithinLimits(schema, query));
  if (mistake) throw mistake;
}

function requireValidGet(document: DocumentNode, request: FastifyRequest): void {
  const { operationName, variables } = request.query as { operationName?: string; variables?: string };
  // Mercurius has checked that it is JSON, but not of what kind.
  if (variables && typeof JSON.parse(variables) !== 'object')
    throw new Refusal('invalid', '`variables` must be a JSON object.');
  const operation = getOperationAST(document, operationName)?.operation;
  if (!operation) throw new Refusal('invalid', 'Send one operation, or name one of them in `operationName`.');
  if (operation === 'query') return;
  const way = operation === 'mutation' ? 'POST' : 'a WebSocket';
  throw new Refusal('invalid', `GET runs only queries. Send a ${operation} by ${way}.`);
}

/** On a socket Mercurius also takes a ready-made syntax tree, which would bypass every limit on the text. */
async function requireSentAsText(document: DocumentNode): Promise<string> {
  if (!(document.loc instanceof Location)) throw new Refusal('invalid', '`query` must be text.');
  return document.loc.source.body;
}
