import {
  getNamedType,
  GraphQLObjectType,
  GraphQLSchema,
  isIntrospectionType,
  isObjectType,
  type GraphQLFieldConfig,
} from 'graphql';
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
  const schema = new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: byName(reads, operationField) }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: byName(operations.filter(writes), operationField) }),
    subscription:
      watches.length > 0
        ? new GraphQLObjectType({ name: 'Subscription', fields: byName(watches, watchField) })
        : undefined,
  });
  meterFields(schema, callOf);
  return schema;
}

/** Passes every object, and whatever a resolver yields, through the call's meter, which weighs an object's plain fields with it. */
function meterFields(schema: GraphQLSchema, callOf: (context: object) => GraphqlCall): void {
  const ownTypes = Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .filter((type) => !isIntrospectionType(type));
  for (const field of ownTypes.flatMap((type) => Object.values(type.getFields()))) {
    const { resolve, name, type } = field;
    if (resolve) {
      field.resolve = async (parent, input, context, info) =>
        callOf(context).admit(parent, await resolve(parent, input, context, info), info);
    } else if (isObjectType(getNamedType(type))) {
      field.resolve = (parent, _input, context, info) => callOf(context).admit(parent, parent[name], info);
    }
  }
}

function byName<T extends { name: string }>(declarations: T[], toField: (declaration: T) => Field): Fields {
  const fields: Fields = {};
  for (const declaration of declarations) {
    if (declaration.name in fields) throw new Error(`Two declarations are named ${declaration.name}`);
    fields[declaration.name] = toField(declaration);
  }
  return fields;
}
