/** @wholeOn postgres */
// Random work on one card by a person, an assistant and CI. The test keeps its own account of which done-when each piece
// of evidence was given for, and reads the checks from their list, so it does not take the card's word for either.
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Client } from '../support/client.js';
import { seedFor, WHOLE } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { Crew, type TestCard } from './support.js';

const server = useSharedServer();

const MOVES = {
  verify: 5,
  ship: 7,
  reopen: 2,
  rewrite: 3,
  withdrawEvidence: 1,
  report: 5,
  withdrawCheck: 1,
  undo: 6,
  import: 3,
  repeat: 1,
  require: 1,
};
type Move = keyof typeof MOVES;

const step = fc.record({
  move: fc.constantFrom(...Object.entries(MOVES).flatMap(([move, weight]) => Array<Move>(weight).fill(move as Move))),
  who: fc.constantFrom(...(['person', 'person', 'assistant', 'assistant', 'ci'] as const)),
  n: fc.noBias(fc.nat(59)),
});

class Trial {
  /** The done-when that each text of evidence was first seen beside. */
  private readonly givenFor = new Map<string, string>();
  private required: string[] = [];
  private words = 0;

  constructor(
    private readonly crew: Crew,
    private readonly card: TestCard,
  ) {}

  async state() {
    const fields = 'status stage doneWhen evidence evidenceOutdated override { checks authorEmail }';
    const query = `{ slice(id: ${this.card.id}) { ${fields} checks { name status keyKind } } }`;
    const { slice } = await this.crew.person.data(query);
    if (slice.evidence && !this.givenFor.has(slice.evidence)) this.givenFor.set(slice.evidence, slice.doneWhen);
    const passed = slice.checks.filter(({ status, keyKind }) => status === 'passed' && keyKind !== 'assistant');
    const unmet = [
      ...slice.checks.filter(({ status }) => status !== 'passed').map(({ name }) => name),
      ...this.required.filter((name) => !passed.some((check) => check.name === name)),
    ];
    const isProven =
      !!slice.evidence && !slice.evidenceOutdated && this.givenFor.get(slice.evidence) === slice.doneWhen;
    return { ...slice, unmet, isProven };
  }

  async make(move: Move, by: Client, n: number) {
    const { crew, card } = this;
    const [name, doneWhen, evidence] = [n % 4 ? 'tests' : 'lint', 'ABC'[n % 3], `Saw ${++this.words}`];
    const moves: Record<Move, () => Promise<unknown>> = {
      verify: () => card.verify(by, evidence),
      ship: () => card.ship(by, { ...(n % 3 === 0 && { override: 'Known' }), ...(n % 10 === 1 && { doneWhen }) }),
      reopen: () => card.edit(by, { status: n % 4 ? 'open' : 'dropped' }),
      rewrite: () => card.edit(by, { doneWhen }),
      withdrawEvidence: () => card.verify(by, ''),
      report: () =>
        card.report(n < 30 ? crew.ci : by, ['failed', 'passed', 'pending', 'passed', 'failed'][n % 5], { name }),
      withdrawCheck: () => card.withdraw(by, name),
      undo: async () => {
        // The card's creation is left out, so that there is always a card.
        const changes = (await crew.person.rest('GET', `/changes?item=${card.ref}&limit=6`)).changes.slice(0, -1);
        if (changes.length > 0) await crew.undo(by, changes[n % changes.length].id);
      },
      import: () => {
        const row = {
          externalKey: 'key',
          title: 'Expire',
          status: n % 4 ? 'shipped' : 'open',
          evidenceOutdated: n > 44,
        };
        const content = JSON.stringify([{ ...row, ...(n % 2 && { evidence }), ...(n % 5 === 0 && { doneWhen }) }]);
        return by.request('POST', '/imports', { name: 'cards.json', content });
      },
      repeat: () => by.request('POST', '/slices', { title: 'Expire', externalKey: 'key', status: 'shipped', doneWhen }),
      require: () => crew.settings({ requiredChecks: (this.required = n % 2 ? [name] : []) }),
    };
    await moves[move]();
  }
}

const trusted = ({ checks }) => checks.filter(({ keyKind }) => keyKind !== 'assistant');

/** Each is true where a step broke the rule. */
function breaches(before, after, move: Move, who: string) {
  const ships = after.status === 'shipped' && before.status !== 'shipped';
  const isClear = after.isProven && after.unmet.length === 0;
  const isOverridden = who === 'person' && after.unmet.every((name) => after.override?.checks.includes(name));
  const outlivesDoneWhen = after.doneWhen !== before.doneWhen && after.evidence === before.evidence && after.isProven;
  return {
    'shipped without current evidence': ships && !after.isProven,
    'shipped past a check with no override': ships && after.unmet.length > 0 && !isOverridden,
    'an integration changed the status': who === 'ci' && after.status !== before.status,
    'the stage is wrong': after.status === 'open' && after.stage !== (isClear ? 'ready_to_ship' : 'executing'),
    'evidence outlived its done-when': move !== 'undo' && outlivesDoneWhen,
    'an assistant changed a check of another kind of key':
      who === 'assistant' && move !== 'report' && !isDeepStrictEqual(trusted(after), trusted(before)),
  };
}

test(
  'no card ships on outdated evidence, or past a check without a recorded override',
  async () => {
    let shippings = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
      const crew = await Crew.of(await server.team());
      const content = JSON.stringify([{ externalKey: 'key', title: 'Expire', spec: 'Spec', doneWhen: 'A' }]);
      await crew.assistant.rest('POST', '/imports', { name: 'cards.json', content });
      const trial = new Trial(crew, await crew.card({ externalKey: 'key' }, crew.assistant));
      await trial.make('verify', crew.assistant, 0);
      let before = await trial.state();
      for (const { move: wanted, who, n } of steps) {
        const move = wanted === 'ship' && before.status === 'shipped' ? 'reopen' : wanted;
        await trial.make(move, crew[who], n);
        const after = await trial.state();
        const broken = Object.entries(breaches(before, after, move, who)).filter(([, isBroken]) => isBroken);
        expect({ who, move, before, after, broken }).toEqual({ who, move, before, after, broken: [] });
        shippings += Number(after.status === 'shipped' && before.status !== 'shipped');
        before = after;
      }
    });
    await fc.assert(property, { seed: seedFor('no false ship'), numRuns: WHOLE ? 40 : 2, endOnFailure: true });
    expect(shippings).toBeGreaterThan(0);
  },
  WHOLE ? 600_000 : 60_000,
);
