import { memoized } from '../collections.js';
import { fieldsOf } from '../fields/field.js';
import type { Shape, ValueType } from '../fields/value-types.js';

export type FieldValues = Record<string, unknown>;

/** Some fields of a card, block or node, as they stood at one version. */
export interface Copy {
  /** Names the item within its workspace. */
  item: string;
  version: number;
  values: FieldValues;
  /** The fields that the server changes by itself within a version. Such a change is not worth recording. */
  drifting?: readonly string[];
}

/** A copy that a reply may hold, with what it takes to find it there. */
export interface Sighting extends Copy {
  /** The `id` that JSON gives the item. */
  id: string | number;
  /** What markdown names the item by. */
  mark: string;
  /** The fields that markdown spells out, and may cut. It shows the others wherever it names the item. */
  prose: readonly string[];
  /** The fields that JSON shows to be empty by leaving them out. */
  omitted?: readonly string[];
  /** For a field of which only a part was asked for, the name of that part. */
  parts?: Record<string, string>;
}

export interface Readable<T> {
  /** The fields that a write can replace. */
  fields: readonly string[];
  sightingOf(object: T): Sighting;
}

const READABLE = Symbol('readable');

/** Declares that a shape's fields, and those of its subclasses, count as read by whoever a reply shows them to. */
export function readable<T extends object>(target: Shape<T>, declaration: Readable<T>): Readable<T> {
  Reflect.defineMetadata(READABLE, declaration, target);
  return declaration;
}

export function readableOf(target: Shape): Readable<object> | undefined {
  return Reflect.getMetadata(READABLE, target);
}

/** Returns the readable objects at any depth of an operation's output. */
export function sightingsIn(target: Shape, value: unknown): Sighting[] {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((member) => sightingsIn(target, member));
  const { own, ways } = planFor(target);
  const nested = ways.flatMap(([name, inner]) => sightingsIn(inner, (value as FieldValues)[name]));
  return own ? [own.sightingOf(value), ...nested] : nested;
}

/** Only the fields that lead to a readable shape are walked, so other replies cost nothing. */
const planFor = memoized((target: Shape) => ({
  own: readableOf(target),
  ways: shapesIn(target).filter(([, inner]) => leadsToReadable(inner, new Set())),
}));

function leadsToReadable(target: Shape, tried: Set<Shape>): boolean {
  if (tried.has(target)) return false;
  tried.add(target);
  return readableOf(target) !== undefined || shapesIn(target).some(([, inner]) => leadsToReadable(inner, tried));
}

function shapesIn(target: Shape): [name: string, inner: Shape][] {
  return fieldsOf(target).flatMap(({ name, type }) => shapeOf(type).map((inner): [string, Shape] => [name, inner]));
}

function shapeOf(type: ValueType): Shape[] {
  if (type.kind === 'list') return shapeOf(type.item);
  return type.kind === 'shape' ? [type.shape()] : [];
}
