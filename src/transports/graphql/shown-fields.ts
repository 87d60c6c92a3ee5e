import { getNamedType, type GraphQLNamedType, type GraphQLResolveInfo } from 'graphql';
import { shownOf, type Copy, type FieldValues, type Readable } from '../../core/index.js';

/** The fields of cards, blocks and nodes that a query selected under one root field. */
export class ShownFields {
  private readonly byObject = new Map<object, { readable: Readable<object>; values: FieldValues }>();

  /** Takes what a field of `parent` resolved to, and the plain fields that the query reads of that. */
  add(parent: object, value: unknown, asked: readonly string[], info: GraphQLResolveInfo): void {
    this.note(info.parentType, parent, info.fieldName, value);
    const type = getNamedType(info.returnType);
    if (!value || !type.extensions.readable) return;
    for (const object of [value].flat() as FieldValues[]) {
      for (const name of asked) this.note(type, object, name, object[name]);
    }
  }

  copies(): Copy[] {
    return [...this.byObject].map(([object, { readable, values }]) =>
      shownOf(readable.sightingOf({ ...object, ...values }), (name) => (name in values ? 'whole' : undefined)),
    );
  }

  private note(type: GraphQLNamedType, object: object, name: string, value: unknown): void {
    const readable = type.extensions.readable as Readable<object> | undefined;
    if (!readable?.fields.includes(name)) return;
    const shown = this.byObject.get(object) ?? { readable, values: {} };
    shown.values[name] = value;
    this.byObject.set(object, shown);
  }
}
