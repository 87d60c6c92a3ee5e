import { setImmediate as nextTurn } from 'node:timers/promises';
import { getNamedType, GraphQLError, isObjectType, type GraphQLObjectType, type GraphQLResolveInfo } from 'graphql';
import { collectSubfields } from 'graphql/execution/collectFields.js';
import { count, Refusal } from '../../core/index.js';
import { MAX_REPLY_FIELDS, MAX_REPLY_MEGABYTES, MAX_REPLY_OBJECTS } from './limits.js';

/** GraphQL completes about this many fields in 10 ms. */
const FIELDS_IN_A_TURN = 5000;
/** The quotes, colon and comma around a field's name. */
const PUNCTUATION = 4;

/** What a query asks of each object in one place. */
interface Selection {
  fields: number;
  nameBytes: number;
  /** The fields that are read straight from the object, once for each alias. The others are metered as they resolve. */
  plain: string[];
}

/** Stands for a whole root field, whose partial data is dropped. */
export class OversizedField extends GraphQLError {}

/**
 * Weighs one reply as it grows, before GraphQL copies anything into it, and spreads that copying over turns of the event loop.
 * It rejects and never throws, because GraphQL leaves a list's other promises unhandled when one item throws.
 */
export class ReplyMeter {
  private readonly selections = new WeakMap<object, Selection>();
  private readonly errors = new Map<string | number, OversizedField>();
  private readonly used = { bytes: 0, fields: 0, objects: 0 };
  private fieldsInTurn = 0;
  private turn?: Promise<void>;

  /** The limit that the reply has passed, if any. */
  get excess(): string | undefined {
    const { bytes, fields, objects } = this.used;
    if (bytes > MAX_REPLY_MEGABYTES * 2 ** 20) return `A reply may hold ${MAX_REPLY_MEGABYTES} MB`;
    if (objects > MAX_REPLY_OBJECTS) return `A reply may nest ${count(MAX_REPLY_OBJECTS, 'object')}`;
    return fields > MAX_REPLY_FIELDS ? `A reply may hold ${count(MAX_REPLY_FIELDS, 'field')}` : undefined;
  }

  /** Takes what a field resolved to, and returns what GraphQL is to go on with. */
  admit(value: unknown, info: GraphQLResolveInfo): unknown {
    const type = getNamedType(info.returnType);
    if (value === null || value === undefined) return value;
    if (!isObjectType(type)) {
      this.used.bytes += bytesOf(value);
      return this.unlessOver(value, info);
    }
    const selection = this.selectionOf(type, info);
    for (const object of Array.isArray(value) ? value : [value]) if (!this.excess) this.weigh(object, selection);
    if (this.excess) return this.refuse(info);
    const inTurn = (object: unknown): unknown => this.inTurn(object, selection, info);
    return Array.isArray(value) ? value.map(inTurn) : inTurn(value);
  }

  /** The plain fields that the query reads of what this field resolves to. */
  askedOf(info: GraphQLResolveInfo): readonly string[] {
    const type = getNamedType(info.returnType);
    return isObjectType(type) ? this.selectionOf(type, info).plain : [];
  }

  /** A root field has one error, since making one for each of its nested fields would take seconds. */
  refuse({ path, operation }: GraphQLResolveInfo): Promise<never> {
    const root = rootKeyOf(path);
    if (!this.errors.has(root)) {
      const way =
        operation.operation === 'mutation'
          ? 'The write was made; read its result with a smaller query.'
          : 'Ask for less, or split the query.';
      const originalError = new Refusal('too_large', `${this.excess}. ${way}`);
      this.errors.set(root, new OversizedField(originalError.message, { path: [root], originalError }));
    }
    return Promise.reject(this.errors.get(root));
  }

  private unlessOver(value: unknown, info: GraphQLResolveInfo): unknown {
    return this.excess ? this.refuse(info) : value;
  }

  private weigh(object: Record<string, unknown>, { fields, nameBytes, plain }: Selection): void {
    this.used.objects++;
    this.used.fields += fields;
    this.used.bytes += nameBytes;
    for (const name of plain) if (!this.excess) this.used.bytes += bytesOf(object[name]);
  }

  private inTurn(object: unknown, { fields }: Selection, info: GraphQLResolveInfo): unknown {
    this.fieldsInTurn += fields;
    if (this.fieldsInTurn > FIELDS_IN_A_TURN) {
      this.fieldsInTurn = fields;
      this.turn = Promise.resolve(this.turn).then(() => nextTurn());
    }
    return this.turn ? this.turn.then(() => this.unlessOver(object, info)) : object;
  }

  private selectionOf(type: GraphQLObjectType, info: GraphQLResolveInfo): Selection {
    const { schema, fragments, variableValues, fieldNodes } = info;
    let selection = this.selections.get(fieldNodes);
    if (selection) return selection;
    selection = { fields: 0, nameBytes: 0, plain: [] };
    for (const [alias, nodes] of collectSubfields(schema, fragments, variableValues, type, fieldNodes)) {
      const field = type.getFields()[nodes[0]!.name.value];
      selection.fields++;
      // The one field that a type does not list is `__typename`.
      selection.nameBytes += alias.length + PUNCTUATION + (field ? 0 : type.name.length);
      if (field && !field.resolve) selection.plain.push(field.name);
    }
    this.selections.set(fieldNodes, selection);
    return selection;
  }
}

export function rootKeyOf(path: GraphQLResolveInfo['path']): string | number {
  return path.prev ? rootKeyOf(path.prev) : path.key;
}

/** Text is counted before escaping, which spares a copy of it. */
function bytesOf(value: unknown): number {
  return Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value ?? null));
}
