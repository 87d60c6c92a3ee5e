import { shapeSchema } from '../dist/core/index.js';

const STYLE = {
  nested: (shape) => shapeSchema(shape, STYLE),
  finish: (schema, { presence }) => (presence === 'required' ? schema : { anyOf: [schema, { type: 'null' }] }),
};

/** Every event type, with a JSON Schema of its `data`. */
export function eventContract(apis) {
  const declared = apis.flatMap((api) => Object.entries(api.events ?? {})).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const described = declared.map(([type, { summary, data }]) => [type, { summary, data: shapeSchema(data, STYLE) }]);
  return { events: Object.fromEntries(described) };
}
