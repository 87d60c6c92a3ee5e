import { boolean, decode, Field, line, Optional, quote, Refusal, type RawInput } from '../../../core/index.js';
import { livesInSection } from '../content/fit.js';
import { requireSlug } from '../names.js';
import {
  FIELD_TYPE,
  NAME,
  type FieldType,
  type NamedInput,
  type NodeType,
  type SaveTypeInput,
  type TypeField,
  type WorkState,
} from './types.dto.js';

const MAX_FIELDS = 100;
const MAX_STATES = 30;
const DEFAULT_STATES: WorkState[] = [
  { id: 'planned', label: 'Planned' },
  { id: 'in-progress', label: 'In progress' },
  { id: 'done', label: 'Done' },
];

class SentField {
  @Field(line(100, { pattern: { regex: /^[\p{L}\p{N}][\p{L}\p{N} _.-]*$/u, expected: 'a name such as base_url' } }))
  name!: string;
  @Optional(NAME) label?: string;
  @Optional(FIELD_TYPE) type: FieldType = 'text';
  @Optional(boolean) required = false;
}

class SentState {
  @Field(NAME) id!: string;
  @Optional(NAME) label?: string;
}

export function idOf({ id, name }: NamedInput): string {
  if (id !== undefined) return requireSlug(id, 'id');
  if (name !== undefined) return requireSlug(name, 'name');
  throw new Refusal('invalid', 'Send a `name`, or the `id` of one to change.');
}

/**
 * Returns the type that results from saving the input over what exists. What was not sent is kept, where it still
 * applies.
 */
export function defineType(input: SaveTypeInput, existing?: NodeType): NodeType {
  const id = idOf(input);
  const form = input.form ?? existing?.form;
  if (!form)
    throw new Refusal(
      'invalid',
      `\`form\` is required for the new type '${id}': structured (fields) or unstructured (a document).`,
    );
  const category = input.category ?? existing?.category ?? 'topic';
  const [fields, states] = [
    input.fields && readFields(input.fields),
    input.states?.length ? readStates(input.states) : undefined,
  ];
  if (form === 'unstructured' && fields?.length)
    throw new Refusal('invalid', 'An unstructured type has no `fields`. Make its `form` structured.');
  if (form === 'structured' && input.template)
    throw new Refusal('invalid', 'A structured type has no `template`. Give it long-text fields instead.');
  if (category !== 'work' && states) throw new Refusal('invalid', 'Only work has `states`. Set `category` to work.');

  const sentOrKept = (name: 'persona' | 'parentType' | 'template'): string | null =>
    input[name] === undefined ? (existing?.[name] ?? null) : input[name];
  const [persona, parentType] = [sentOrKept('persona'), sentOrKept('parentType')];
  return {
    id,
    name: input.name ?? existing?.name ?? id,
    description: input.description ?? existing?.description ?? '',
    form,
    category,
    persona: persona && requireSlug(persona, 'persona'),
    parentType: parentType && requireSlug(parentType, 'parentType'),
    fields: form === 'structured' ? (fields ?? existing?.fields ?? []) : [],
    template: form === 'unstructured' ? sentOrKept('template') : null,
    states: category === 'work' ? (states ?? (existing?.states.length ? existing.states : DEFAULT_STATES)) : [],
  };
}

function readFields(sent: object): TypeField[] {
  const entries: [string, RawInput][] = Array.isArray(sent)
    ? sent.map((field, index) => [`fields[${index}]`, asObject(field, 'name')])
    : Object.entries(sent).map(([name, field]) => [`fields.${name}`, { ...asObject(field, 'label'), name }]);
  if (entries.length > MAX_FIELDS) throw new Refusal('invalid', `\`fields\` may hold ${MAX_FIELDS} at most.`);
  const fields = entries.map(([path, raw]) => {
    const { name, label = name, type, required } = decode(SentField, raw, path);
    return { name, label, type, required };
  });
  requireDistinct(
    fields.map((field) => field.name),
    '`fields` names',
  );
  // Two such fields with one label would claim the same section.
  requireDistinct(
    fields.filter(livesInSection).map((field) => field.label.toLowerCase()),
    '`fields` has the section label',
  );
  return fields;
}

function readStates(sent: unknown[]): WorkState[] {
  if (sent.length < 2 || sent.length > MAX_STATES) {
    throw new Refusal(
      'invalid',
      `\`states\` needs 2 to ${MAX_STATES} states: work starts in the first, and is finished in the last.`,
    );
  }
  const states = sent.map((raw, index) => {
    const { id, label = id } = decode(SentState, asObject(raw, 'id'), `states[${index}]`);
    return { id: requireSlug(id, `states[${index}]`), label };
  });
  requireDistinct(
    states.map((state) => state.id),
    '`states` names',
  );
  return states;
}

/** A bare value is short for an object with that one property. */
function asObject(value: unknown, property: string): RawInput {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
    ? (value as RawInput)
    : { [property]: value };
}

function requireDistinct(names: string[], subject: string): void {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Refusal('invalid', `${subject} ${quote(repeated)} twice. Keep one.`);
}
