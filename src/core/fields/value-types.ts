/** A class whose properties are declared with the field decorators. */
export type Shape<T extends object = object> = new () => T;

export interface TextType {
  kind: 'text';
  min?: number;
  max?: number;
  /** `""` is a value (an empty body) instead of a way to leave the argument out. */
  mayBeEmpty?: boolean;
  /** White space alone is a value, as for text that is added to other text. */
  mayBeSpace?: boolean;
  /** One trimmed line, as for a title: line breaks fold into a space. */
  singleLine?: boolean;
  pattern?: { regex: RegExp; expected: string };
}

/** Names a stored thing. `of` says what kind, which lets the access test aim every operation at real data. */
export interface IdType {
  kind: 'id';
  of: string;
  form: 'uuid' | 'integer' | 'text';
}

export interface NumberType {
  kind: 'integer' | 'number';
  min: number;
  max: number;
}

export interface ChoiceType<Value extends string = string> {
  kind: 'choice';
  name: string;
  values: readonly Value[];
}

export interface ListType {
  kind: 'list';
  item: ValueType;
  min?: number;
  max?: number;
}

export interface ShapeType {
  kind: 'shape';
  shape: () => Shape;
}

/** Free-form JSON. Where either root will do, clients are told of an object. */
export interface JsonType {
  kind: 'json';
  root: 'object' | 'array' | 'either';
}

export type ValueType =
  | TextType
  | IdType
  | NumberType
  | ChoiceType
  | ListType
  | ShapeType
  | JsonType
  | { kind: 'boolean' }
  | { kind: 'time' };

export type ValueOf<Choice> = Choice extends ChoiceType<infer Value> ? Value : never;

type Range = Partial<Pick<NumberType, 'min' | 'max'>>;

export const MAX_INTEGER = 2 ** 31 - 1;

export const text = (options: Omit<TextType, 'kind'> = {}): TextType => ({ kind: 'text', ...options });
export const line = (max: number, options: Omit<TextType, 'kind'> = {}): TextType =>
  text({ max, singleLine: true, ...options });
export const id = (of: string, form: IdType['form'] = 'uuid'): IdType => ({ kind: 'id', of, form });
export const integer = (range: Range = {}): NumberType => ({ kind: 'integer', min: 0, max: MAX_INTEGER, ...range });
export const number = (range: Range = {}): NumberType => ({ ...integer(range), kind: 'number' });
export const boolean: ValueType = { kind: 'boolean' };
/** An ISO 8601 string, in services as well as on the wire. */
export const time: ValueType = { kind: 'time' };
export const json = (root: JsonType['root'] = 'object'): JsonType => ({ kind: 'json', root });
export const list = (item: ValueType, size: Range = {}): ListType => ({ kind: 'list', item, ...size });
export const shape = (target: () => Shape): ShapeType => ({ kind: 'shape', shape: target });

export function choice<const Value extends string>(name: string, values: readonly Value[]): ChoiceType<Value> {
  return { kind: 'choice', name, values };
}
