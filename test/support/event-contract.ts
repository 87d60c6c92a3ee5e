import { APIS } from '../../src/app.module.js';
import { columnsIn, isOfType } from '../../src/core/index.js';

const DECLARED = Object.assign({}, ...APIS.map((api) => api.events));

/** One stored event for each type and set of fields. Those that only pass between instances are not published. */
export const EVENT_SAMPLES = `
  SELECT DISTINCT ON (type, ARRAY(SELECT key || jsonb_typeof(value) FROM jsonb_each(data))) type, data
  FROM events WHERE subject <> 'call'`;

/** How events differ from what contracts/events.json says of them. The compiler misses a field that a spread brings. */
export function departuresFromContract(events: { type: string; data: object }[]) {
  return events.flatMap(({ type, data }) => {
    if (!DECLARED[type]) return [`${type} is not declared`];
    const fields = columnsIn(DECLARED[type].data);
    return Object.keys({ ...fields, ...data })
      .filter((name) => !fields[name] || !isOfType(data[name] ?? null, fields[name]))
      .map((name) => `${type} has ${JSON.stringify(data[name])} as ${name}`);
  });
}
