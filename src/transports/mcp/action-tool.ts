import { objectSchema, quote, Refusal, refuseUnknown, writes, choice } from '../../core/index.js';
import type { FieldSpec, RawInput, Toolset } from '../../core/index.js';
import { TERSE, withCardAs } from './arguments.js';
import type { BoundOperation } from './operation-tool.js';
import type { ReplyLimit } from './reply-limit.js';
import type { Reply, Run, Tool } from './tool.js';

interface ActionToolDeclaration extends Pick<Tool, 'name' | 'description' | 'destructive' | 'refusalPrefix' | 'rest'> {
  toolset: Toolset;
  actions: Record<string, BoundOperation>;
  /** The actions share one schema, so an argument is described once, here, or not at all. */
  describe?: Record<string, string>;
}

/** Returns one tool for several operations, chosen by its `action` argument. */
export function actionTool({ actions, describe = {}, ...wording }: ActionToolDeclaration): Tool {
  const byName = new Map(Object.entries(actions));
  const names = [...byName.keys()];
  const fields = new Map<string, FieldSpec>([
    ['action', { name: 'action', type: choice('Action', names), presence: 'required' }],
  ]);
  for (const { name, type } of [...byName.values()].flatMap(({ argumentMap }) => [...argumentMap.offered.values()])) {
    if (!fields.has(name)) fields.set(name, { name, type, presence: 'optional', description: describe[name] });
  }

  async function call({ action: sent, ...input }: RawInput, run: Run, limit: ReplyLimit): Promise<Reply> {
    const name = typeof sent === 'string' ? sent.trim().toLowerCase() : '';
    const action = byName.get(name);
    if (!action) {
      const problem = sent
        ? `must be one of ${names.join(', ')}, not ${quote(sent)}`
        : `is required: one of ${names.join(', ')}`;
      throw new Refusal('invalid', `\`action\` ${problem}.`);
    }
    const own = [...action.argumentMap.offered.values()].map((field) => field.name);
    // Models fill in the arguments of other actions. A read can ignore them; a write must not seem to have used one.
    const isIgnorable = ([key, value]: [string, unknown]): boolean =>
      fields.has(key) && !own.includes(key) && (!writes(action.operation) || isBlank(value));
    const kept = Object.fromEntries(Object.entries(withCardAs(own, input)).filter((entry) => !isIgnorable(entry)));
    refuseUnknown(kept, own, { of: name });
    return action.call(kept, run, limit);
  }

  return {
    ...wording,
    actions: [...byName].map(([name, { operation, argumentMap }]) => ({
      name,
      operation,
      offered: argumentMap.offered,
    })),
    inputSchema: objectSchema([...fields.values()], TERSE),
    call,
  };
}

function isBlank(value: unknown): boolean {
  return !value || ['false', '{}', '[]'].includes(typeof value === 'string' ? value : JSON.stringify(value));
}
