import {
  GraphQLBoolean,
  GraphQLEnumType,
  GraphQLFloat,
  GraphQLID,
  GraphQLInputObjectType,
  GraphQLInt,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  GraphQLScalarType,
  GraphQLString,
  type GraphQLFieldConfigMap,
  type GraphQLInputFieldConfigMap,
  type GraphQLInputType,
  type GraphQLNamedType,
  type GraphQLOutputType,
  type GraphQLType,
} from 'graphql';
import { fieldsOf, readableOf, type ChoiceType, type FieldSpec, type Shape, type ValueType } from '../../core/index.js';

const DATE_TIME = new GraphQLScalarType({ name: 'DateTime', description: 'An ISO 8601 time' });
const FREE_FORM = new GraphQLScalarType({ name: 'JSON', description: 'Free-form JSON' });
const ENUM_VALUE = /^[A-Za-z_]\w*$/;

type Side = 'input' | 'output';
export type Fields = GraphQLFieldConfigMap<object, object>;

/** Translates declared types into GraphQL's, making each named type once. */
export class TypeTranslator {
  private readonly named = new Map<string, { source: unknown; type: GraphQLNamedType }>();

  constructor(private readonly relationsOf: (target: Shape) => Fields) {}

  output(type: ValueType, optional = false): GraphQLOutputType {
    return this.translate(type, 'output', optional) as GraphQLOutputType;
  }

  inputFields(fields: readonly FieldSpec[]): GraphQLInputFieldConfigMap {
    return mapFields(fields, (type, optional) => this.translate(type, 'input', optional) as GraphQLInputType);
  }

  private translate(type: ValueType, side: Side, optional: boolean): GraphQLType {
    const nullable = this.nullable(type, side);
    return optional ? nullable : new GraphQLNonNull(nullable);
  }

  private nullable(type: ValueType, side: Side): GraphQLNamedType | GraphQLList<GraphQLType> {
    switch (type.kind) {
      case 'text':
        return GraphQLString;
      case 'id':
        return type.form === 'integer' ? GraphQLInt : GraphQLID;
      case 'integer':
        return GraphQLInt;
      case 'number':
        return GraphQLFloat;
      case 'boolean':
        return GraphQLBoolean;
      case 'time':
        return DATE_TIME;
      case 'json':
        return FREE_FORM;
      case 'choice':
        return this.choice(type);
      case 'list':
        return new GraphQLList(this.translate(type.item, side, false));
      case 'shape':
        return side === 'input' ? this.inputObject(type.shape()) : this.object(type.shape());
    }
  }

  /** Values are spelt alike on every transport, so a choice with one that no enum can hold stays a string. */
  private choice(type: ChoiceType): GraphQLNamedType {
    const { name, values } = type;
    if (!values.every((value) => ENUM_VALUE.test(value))) return GraphQLString;
    const members = Object.fromEntries(values.map((value) => [value, { value }]));
    return this.once(name, type, () => new GraphQLEnumType({ name, values: members }));
  }

  private object(target: Shape): GraphQLNamedType {
    const fields = (): Fields => {
      const own = mapFields(fieldsOf(target), (type, optional) => this.output(type, optional));
      // A shape's own field wins over an inherited relation of the same name, and own fields come first.
      return { ...own, ...this.relationsOf(target), ...own };
    };
    const extensions = { readable: readableOf(target) };
    return this.once(target.name, target, () => new GraphQLObjectType({ name: target.name, fields, extensions }));
  }

  private inputObject(target: Shape): GraphQLNamedType {
    const name = target.name.endsWith('Input') ? target.name : `${target.name}Input`;
    const fields = (): GraphQLInputFieldConfigMap => this.inputFields(fieldsOf(target));
    return this.once(name, target, () => new GraphQLInputObjectType({ name, fields }));
  }

  private once(name: string, source: unknown, make: () => GraphQLNamedType): GraphQLNamedType {
    const entry = this.named.get(name) ?? { source, type: make() };
    if (entry.source !== source) throw new Error(`Two different types are named ${name}`);
    this.named.set(name, entry);
    return entry.type;
  }
}

function mapFields<T>(
  fields: readonly FieldSpec[],
  typeOf: (type: ValueType, optional: boolean) => T,
): Record<string, { type: T; description?: string }> {
  const entries = fields.map(({ name, type, presence, description }) => [
    name,
    { type: typeOf(type, presence !== 'required'), description },
  ]);
  return Object.fromEntries(entries);
}
