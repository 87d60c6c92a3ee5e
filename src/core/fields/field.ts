import 'reflect-metadata';
import { rulesFor } from './rules.js';
import type { Shape, ValueType } from './value-types.js';

export type Presence = 'required' | 'optional' | 'clearable' | 'restricting';

export interface FieldSpec {
  name: string;
  type: ValueType;
  presence: Presence;
  description?: string;
}

const FIELDS = Symbol('fields');
const IGNORED = Symbol('ignored');

/** Returns a shape's fields in the order declared, inherited ones first. */
export function fieldsOf(target: Shape): readonly FieldSpec[] {
  return Reflect.getMetadata(FIELDS, target) ?? [];
}

function declare(presence: Presence): (type: ValueType, description?: string) => PropertyDecorator {
  return (type, description) => (prototype, property) => {
    const target = prototype.constructor as Shape;
    const name = String(property);
    const others = fieldsOf(target).filter((field) => field.name !== name);
    Reflect.defineMetadata(FIELDS, [...others, { name, type, presence, description }], target);
    for (const rule of rulesFor(type)) rule(prototype, property);
  };
}

/** Must be given; in a reply, is always there. */
export const Field = declare('required');
/** May be left out, which `null` and `""` also mean; in a reply, may be null or absent. */
export const Optional = declare('optional');
/** May be left out; `null` or `""` reaches the service as `null`, to clear the value. */
export const Clearable = declare('clearable');
/** May be left out, which grants more. So `""`, which is what an unset shell variable sends, is refused. */
export const Restricting = declare('restricting');

/** Accepts and drops these keys, so that a reply can be sent back as input with its read-only parts in it. */
export function Ignores(...names: string[]): ClassDecorator {
  return (target) => Reflect.defineMetadata(IGNORED, names, target);
}

export function ignoredBy(target: Shape): readonly string[] {
  return Reflect.getMetadata(IGNORED, target) ?? [];
}

/** The input of an operation that takes no arguments. */
export class NoInput {}
