import { getNullableType, isListType, Kind, type DocumentNode, type GraphQLResolveInfo } from 'graphql';
import { getComplexity, type ComplexityEstimator } from 'graphql-query-complexity';
import { count, Refusal } from '../../core/index.js';

/** The standard introspection query needs 15. */
export const MAX_DEPTH = 20;
export const MAX_TOKENS = 10_000;
/** This leaves room for the deepest selection with the deepest JSON argument. */
export const MAX_BRACKETS = 100;
export const MAX_SELECTIONS = 10_000;
/** The standard introspection query needs under 250. */
export const MAX_INTROSPECTION_FIELDS = 500;
export const MAX_COST = 50_000;
/** The cost is estimated before anything runs. These bound what the estimate cannot see, such as a huge map. */
export const MAX_REPLY_OBJECTS = 200_000;
export const MAX_REPLY_FIELDS = 1_000_000;
export const MAX_REPLY_MEGABYTES = 32;

/** For each key, in each process. */
export const MAX_SUBSCRIPTIONS = 250;
export const MAX_SOCKET_QUEUE = 1000;
export const MAX_UNREAD_MEGABYTES = 2 * MAX_REPLY_MEGABYTES;

const ROOT_FIELD_COST = 500;
const ASSUMED_LIST_LENGTH = 5;

export function requireCostWithinLimit({
  schema,
  operation,
  fragments,
  variableValues: variables,
}: GraphQLResolveInfo): void {
  const query: DocumentNode = { kind: Kind.DOCUMENT, definitions: [operation, ...Object.values(fragments)] };
  const roots: unknown[] = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const estimator: ComplexityEstimator = ({ type, field, childComplexity }) => {
    if (type.name.startsWith('__')) return 0;
    const length = isListType(getNullableType(field.type)) ? ASSUMED_LIST_LENGTH : 1;
    return (roots.includes(type) ? ROOT_FIELD_COST : 1) + length * childComplexity;
  };
  const cost = getComplexity({ schema, query, variables, estimators: [estimator], maxQueryNodes: Infinity });
  if (cost <= MAX_COST) return;
  throw new Refusal(
    'too_large',
    `This query costs ${count(cost, 'point')}, and the limit is ${count(MAX_COST, 'point')}. Nest fewer lists, or split it.`,
  );
}
