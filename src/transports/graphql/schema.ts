import { GraphQLObjectType, GraphQLSchema, type GraphQLFieldConfig } from 'graphql';
import { fieldsOf, shape, WorkspaceInput, writes } from '../../core/index.js';
import type { ModuleApi, Operation, Relation, Shape, Watch } from '../../core/index.js';
import { rethrowWithCode } from './errors.js';
import type { GraphqlCall } from './graphql-call.js';
import { TypeTranslator, type Fields } from './types.js';

type Field = GraphQLFieldConfig<object, object>;

/** Reads become queries, writes mutations, relations nested fields and watches subscriptions. */
export function buildSchema(apis: readonly ModuleApi[], callOf: (context: object) => GraphqlCall): GraphQLSchema {
  const operations = apis.flatMap((api) => api.operations);
  const relations = apis.flatMap((api) => api.relations ?? []);
  const watches = apis.flatMap((api) => api.watches ?? []);

  const relationsOf = (target: Shape): Fields =>
    byName(
      relations.filter(({ on }) => target === on || target.prototype instanceof on),
      relationField,
    );
  const types = new TypeTranslator(relationsOf);

  function relationField(relation: Relation): Field {
    return {
      description: relation.summary,
      type: types.output(relation.type, relation.optional),
      resolve: (parent, _arguments, context, info) => callOf(context).load(relation, parent, info),
    };
  }

  function signature({ summary, input, output }: Operation | Watch): Field {
    return {
      description: summary,
      type: types.output(
        shape(() => output),
        true,
      ),
      args: types.inputFields([...fieldsOf(input), ...fieldsOf(WorkspaceInput)]),
    };
  }

  const operationField = (operation: Operation): Field => ({
    ...signature(operation),
    resolve: (_root, input, context, info) => callOf(context).execute(operation, input, info),
  });
  const watchField = (watch: Watch): Field => ({
    ...signature(watch),
    subscribe: (_root, input, context, info) => callOf(context).subscribe(watch, input, info).catch(rethrowWithCode),
    resolve: (payload) => payload,
  });

  const reads = operations.filter((operation) => !writes(operation));
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: byName(reads, operationField) }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: byName(operations.filter(writes), operationField) }),
    subscription:
      watches.length > 0
        ? new GraphQLObjectType({ name: 'Subscription', fields: byName(watches, watchField) })
        : undefined,
  });
}

function byName<T extends { name: string }>(declarations: T[], toField: (declaration: T) => Field): Fields {
  const fields: Fields = {};
  for (const declaration of declarations) {
    if (declaration.name in fields) throw new Error(`Two declarations are named ${declaration.name}`);
    fields[declaration.name] = toField(declaration);
  }
  return fields;
}
