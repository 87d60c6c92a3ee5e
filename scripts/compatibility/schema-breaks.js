// Compares JSON Schemas, in the part of the language that the contracts use.

const UPPER_LIMITS = ['maximum', 'maxLength', 'maxItems'];
const LOWER_LIMITS = ['minimum', 'minLength', 'minItems'];

/** Follows `$ref` within a document. */
export function resolve(document, node) {
  if (!node?.$ref) return node;
  const steps = node.$ref.split('/').slice(1);
  return steps.reduce((parent, step) => parent[step], document);
}

/** The contracts use `anyOf` only to allow null. Any other union would go unexamined, so it is an error. */
function plain(document, node) {
  const schema = resolve(document, node);
  if (!schema.anyOf) return { schema, nullable: false };
  const others = schema.anyOf.filter(({ type }) => type !== 'null');
  if (others.length !== 1) throw new Error(`Cannot compare the union ${JSON.stringify(schema.anyOf)}.`);
  return { schema: resolve(document, others[0]), nullable: schema.anyOf.length > 1 };
}

/** An input may only come to accept more, and an output to promise more. */
const RULES = {
  *input(was, now) {
    if (was.nullable && !now.nullable) yield 'no longer takes null';
    const [before, after] = [was.schema, now.schema];
    if (!includesType(after, before)) yield `changed type from ${before.type} to ${after.type}`;
    if (after.enum && !before.enum) yield 'now takes only listed values';
    for (const name of missing(after.required, before.required)) yield `now requires ${name}`;
    for (const keyword of ['format', 'pattern'])
      if (after[keyword] && after[keyword] !== before[keyword]) yield `has a new ${keyword}`;
    const narrowed = [
      ...UPPER_LIMITS.filter((limit) => after[limit] < (before[limit] ?? Infinity)),
      ...LOWER_LIMITS.filter((limit) => after[limit] > (before[limit] ?? (limit === 'minimum' ? -Infinity : 0))),
    ];
    for (const limit of narrowed) yield `narrowed ${limit} from ${before[limit] ?? 'none'} to ${after[limit]}`;
  },
  *output(was, now) {
    if (now.nullable && !was.nullable) yield 'may now be null';
    const [before, after] = [was.schema, now.schema];
    if (!includesType(before, after)) yield `changed type from ${before.type} to ${after.type}`;
    if (before.format && after.format !== before.format) yield `is no longer a ${before.format}`;
    for (const name of missing(before.required, after.required))
      if (after.properties?.[name]) yield `may now leave out ${name}`;
  },
};

const missing = (these = [], among = []) => these.filter((value) => !among.includes(value));

const includesType = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

/** Returns the way to list what breaks between a schema of one document and its successor in the other. */
export function schemaComparer(released, current) {
  // Some schemas contain themselves, and many are shared. Each pair is entered once.
  const entered = { input: new Map(), output: new Map() };

  function isNewPair(role, before, after) {
    const successors = entered[role].get(before) ?? new Set();
    if (successors.has(after)) return false;
    entered[role].set(before, successors.add(after));
    return true;
  }

  return function* breaks(role, place, oldNode, newNode) {
    if (!newNode) return yield `${place} was removed`;
    const [was, now] = [plain(released, oldNode), plain(current, newNode)];
    for (const problem of RULES[role](was, now)) yield `${place} ${problem}`;
    const [before, after] = [was.schema, now.schema];
    if (!isNewPair(role, before, after)) return;
    for (const value of missing(before.enum, after.enum ?? before.enum)) yield `${place} lost the value ${value}`;
    if (before.items && after.items) yield* breaks(role, `${place}[]`, before.items, after.items);
    for (const [name, property] of Object.entries(before.properties ?? {}))
      yield* breaks(role, `${place}.${name}`, property, after.properties?.[name]);
  };
}
