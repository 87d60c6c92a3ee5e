import { getMetadataStorage, isObject, validateSync } from 'class-validator';
import { memoized } from '../collections.js';
import { Refusal } from '../refusal.js';
import { quote } from '../text.js';
import { coerce } from './coerce.js';
import { Field, fieldsOf, ignoredBy, type FieldSpec } from './field.js';
import type { ListType, Shape, ValueType } from './value-types.js';

export type RawInput = Record<string, unknown>;

// class-validator looks through every class that it knows for each object that it checks, though the result never changes.
const storage = getMetadataStorage();
storage.getTargetValidationMetadatas = memoized(storage.getTargetValidationMetadatas.bind(storage));
storage.groupByPropertyName = memoized(storage.groupByPropertyName.bind(storage));

/** Turns what a caller sent into a checked instance of the shape, or refuses, naming the argument. */
export function decode<T extends object>(target: Shape<T>, raw: RawInput, path = ''): T {
  const fields = fieldsOf(target);
  const pathOf = (name: string): string => (path ? `${path}.${name}` : name);
  const names = fields.map((field) => field.name);
  refuseUnknown(raw, names, { path, ignored: ignoredBy(target) });

  const instance = new target() as T & RawInput;
  const values: RawInput = instance;
  for (const field of fields) {
    const value = readField(field, raw[field.name], pathOf(field.name));
    if (value !== undefined) values[field.name] = value;
  }
  // Sizes are checked before items are looked at, so that an oversized list is refused at once.
  check(instance, pathOf);
  for (const { name, type } of fields) {
    if (values[name] !== undefined && values[name] !== null)
      values[name] = decodeNested(type, values[name], pathOf(name));
  }
  return instance;
}

export function refuseUnknown(
  raw: RawInput,
  valid: readonly string[],
  { path = '', ignored = [], of }: { path?: string; ignored?: readonly string[]; of?: string } = {},
): void {
  const unknown = Object.keys(raw).find((name) => !valid.includes(name) && !ignored.includes(name));
  if (unknown === undefined) return;
  const problem = path
    ? `\`${path}\` has no field ${quote(unknown)}`
    : `${of ? `${of} takes` : 'There is'} no argument ${quote(unknown)}`;
  throw new Refusal('invalid', `${problem}. Valid names: ${valid.join(', ') || 'none'}.`);
}

function readField({ type, presence }: FieldSpec, value: unknown, path: string): unknown {
  if (value === '' && presence === 'restricting') {
    throw new Refusal('invalid', `\`${path}\` is empty. Give it a value, or leave it out.`);
  }
  const isEmptyValue = value === '' && type.kind === 'text' && (type.mayBeEmpty || presence === 'required');
  const isBlank = value === undefined || value === null || (value === '' && !isEmptyValue);
  const read = isBlank ? null : coerce(type, value, path);
  if (read !== null) return read;
  if (presence === 'required') throw new Refusal('invalid', `\`${path}\` is required.`);
  return presence === 'clearable' && value !== undefined ? null : undefined;
}

function check(instance: object, pathOf: (name: string) => string): void {
  const options = { skipMissingProperties: true, stopAtFirstError: true, forbidUnknownValues: false };
  const sentences = validateSync(instance, options).map(
    ({ property, constraints = {} }) => `\`${pathOf(property)}\` ${Object.values(constraints)[0]}.`,
  );
  if (sentences.length > 0) throw new Refusal('invalid', sentences.join(' '));
}

function decodeNested(type: ValueType, value: unknown, path: string): unknown {
  if (type.kind === 'shape') return decode(type.shape(), value as RawInput, path);
  if (type.kind !== 'list') return value;
  return (value as unknown[]).map((item, index) => decodeItem(type, item, `${path}[${index}]`));
}

/** class-validator checks properties only, so each item is checked as the one property of a holder. */
const holderOf = memoized(({ item }: ListType): Shape => {
  class ItemHolder {}
  Field(item)(ItemHolder.prototype, 'item');
  return ItemHolder;
});

function decodeItem(type: ListType, item: unknown, path: string): unknown {
  const value = readField({ name: 'item', type: type.item, presence: 'required' }, item, path);
  // A shape's only rule is to be an object, and a holder for each of a map's thousands would slow the call.
  const isSound = type.item.kind === 'shape' && isObject(value);
  if (!isSound) check(Object.assign(new (holderOf(type))(), { item: value }), () => path);
  return decodeNested(type.item, value, path);
}
