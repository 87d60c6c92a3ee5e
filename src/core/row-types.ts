// What a query promises of its rows. The compiler reads the promise as a type, and the database layer holds the query to it.
import { snakeCase } from 'change-case';
import { getMetadataArgsStorage, type ColumnOptions } from 'typeorm';
import { memoized } from './collections.js';
import { fieldsOf } from './fields/field.js';
import type { Shape, ValueType } from './fields/value-types.js';

export interface ColumnCheck<Value> {
  accepts(value: unknown): value is Value;
}

/** A time is a `String`, and `[Number]` is an array of numbers. */
export type ColumnType =
  | StringConstructor
  | NumberConstructor
  | BooleanConstructor
  | readonly ColumnType[]
  | ColumnCheck<unknown>;

export type ColumnValue<Type> = Type extends StringConstructor
  ? string
  : Type extends NumberConstructor
    ? number
    : Type extends BooleanConstructor
      ? boolean
      : Type extends readonly (infer Item)[]
        ? ColumnValue<Item>[]
        : Type extends ColumnCheck<infer Value>
          ? Value
          : never;

export type Columns = Readonly<Record<string, ColumnType>>;

/** An entity, a DTO, or columns by their camelCase names: `{ ...columnsOf(AreaEntity, 'id'), total: Number }`. */
export type RowType = Shape | Columns;

export type RowOf<Type extends RowType> =
  Type extends Shape<infer Row> ? Row : { -readonly [Name in keyof Type]: ColumnValue<Type[Name]> };

export function nullable<const Type extends ColumnType>(type: Type): ColumnCheck<ColumnValue<Type> | null> {
  return checkedBy((value) => value === null || isOfType(value, type));
}

export function oneOf<const Value extends string>(values: readonly Value[]): ColumnCheck<Value> {
  return checkedBy((value) => values.includes(value as Value));
}

/** A JSON value other than null. What it holds is not checked. */
export function jsonOf<Value>(): ColumnCheck<Value> {
  return checkedBy((value) => value !== null);
}

/** The named columns of an entity or a DTO, or with no names all of them. */
export function columnsOf<Row extends object, Name extends keyof Row & string = keyof Row & string>(
  shape: Shape<Row>,
  ...names: Name[]
): { [Column in NoInfer<Name>]: ColumnCheck<Required<Row>[Column]> } {
  const all = columnsIn(shape);
  return (names.length > 0 ? Object.fromEntries(names.map((name) => [name, all[name]])) : all) as never;
}

/** The row type's columns as SQL, such as `b.id, b.board_id` for the alias `b`. */
export function selectList(type: RowType, alias?: string): string {
  return Object.keys(columnsIn(type))
    .map((name) => (alias ? `${alias}.${snakeCase(name)}` : snakeCase(name)))
    .join(', ');
}

export function columnsIn(type: RowType): Columns {
  return typeof type === 'function' ? declaredColumns(type) : type;
}

export function isOfType(value: unknown, type: ColumnType): boolean {
  if (typeof type === 'function') return typeof value === type.name.toLowerCase();
  if ('accepts' in type) return type.accepts(value);
  return Array.isArray(value) && value.every((item) => isOfType(item, type[0]!));
}

function checkedBy<Value>(accepts: (value: unknown) => boolean): ColumnCheck<Value> {
  return { accepts } as ColumnCheck<Value>;
}

const declaredColumns = memoized((shape: Shape): Columns => {
  const mapped = getMetadataArgsStorage().columns.filter(
    ({ target }) => target === shape || shape.prototype instanceof (target as Shape),
  );
  return Object.fromEntries([
    ...fieldsOf(shape).map(({ name, type, presence }) => [name, orNullIf(presence !== 'required', typeOfField(type))]),
    ...mapped.map(({ propertyName, options }) => [propertyName, orNullIf(options.nullable, typeOfColumn(options))]),
  ]);
});

function orNullIf(isNullable: boolean | undefined, type: ColumnType): ColumnType {
  return isNullable ? nullable(type) : type;
}

const NOT_NULL = jsonOf();

function typeOfField(type: ValueType): ColumnType {
  if (type.kind === 'list') return [typeOfField(type.item)];
  if (type.kind === 'choice') return oneOf(type.values);
  if (type.kind === 'id') return type.form === 'integer' ? Number : String;
  const { kind } = type;
  return {
    text: String,
    time: String,
    integer: Number,
    number: Number,
    boolean: Boolean,
    shape: NOT_NULL,
    json: NOT_NULL,
  }[kind];
}

const SQL_TYPES: Columns = {
  text: String,
  uuid: String,
  timestamptz: String,
  integer: Number,
  bigint: Number,
  float8: Number,
  boolean: Boolean,
};

function typeOfColumn({ type, array }: ColumnOptions): ColumnType {
  const item = SQL_TYPES[type as string] ?? NOT_NULL;
  return array ? [item] : item;
}
