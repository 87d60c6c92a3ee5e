import type { Client } from '../../support/client.js';
import { Card } from './card.js';
import type { Dice, Model, Move, Via } from './move.js';

const CARDS = `{ slices { slices { id title spec doneWhen doneWhenState evidence evidenceOutdated status areaId version stage blockedBy
  holder { agent } activity { kind body } } } }`;
const MOST_CARDS = 5;

/** The cards of a workspace with some areas, worked on by a person and an assistant. */
export class CardModel implements Model {
  /** Within each area, in rank order. */
  private cards: Card[] = [];
  private readonly released: string[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly admin: Client,
    private readonly assistant: Client,
    private readonly areaIds: number[],
  ) {}

  readonly moves: Model['moves'] = {
    createSlice: (via) => {
      if (this.cards.length === MOST_CARDS) return undefined;
      const fields = { ...this.someFields(), status: this.dice.oneIn(6) ? 'shipped' : 'open' };
      return {
        input: spelled(via, fields),
        refusals: { 'A new card has no evidence': fields.status === 'shipped' },
        apply: ({ id, ref }) => {
          const card = new Card(id, ref);
          Object.assign(card.fields, fields, { doneWhenState: fields.doneWhen ? 'agreed' : 'proposed' });
          this.cards.push(card);
          return card.row;
        },
      };
    },

    updateSlice: this.aimed((card, via) => {
      const isShippable = card.isOpen && card.fields.evidence;
      const status = isShippable ? 'shipped' : this.dice.pick(['open', 'open', 'shipped', 'dropped']);
      const patch: Partial<Card['fields']> = this.dice.oneIn(2) ? { status } : this.dice.some(this.someFields());
      const { by, input, refusals } = this.writeTo(card);
      const [ships, byAssistant] = [patch.status === 'shipped' && !card.isShipped, by === this.assistant];
      const rewrites = ['spec', 'doneWhen'].some((name) => name in patch && patch[name] !== card.fields[name]);
      return {
        by,
        input: { ...input, ...spelled(via, patch) },
        refusals: {
          ...refusals,
          'has no evidence': ships && !card.fields.evidence,
          'done-when has changed since': ships && card.fields.evidenceOutdated,
          'An assistant rewrote': ships && byAssistant && card.fields.doneWhenState === 'rewritten',
          'only a person may change': byAssistant && card.isShipped && rewrites,
        },
        apply: () => {
          const isRefiled = 'areaId' in patch && patch.areaId !== card.fields.areaId;
          if (isRefiled) this.cards = [...this.cards.filter((other) => other !== card), card];
          card.edit(patch, byAssistant);
          return card.row;
        },
      };
    }),

    recordVerification: this.aimed((card) => {
      const evidence = this.dice.oneIn(card.fields.evidence ? 2 : 6) ? '' : this.dice.word('seen');
      const { by, input, refusals } = this.writeTo(card);
      return {
        by,
        input: { ...input, evidence },
        refusals: {
          ...refusals,
          'must stay': !evidence && card.isShipped,
          'only a person may change': by === this.assistant && card.isShipped,
        },
        apply: () => {
          card.verify(evidence);
          return card.row;
        },
      };
    }),

    addNote: this.aimed((card) => {
      const body = this.dice.word('note');
      return { by: this.assistant, input: { id: card.ref, body }, apply: () => void card.notes.push(body) };
    }),

    linkItems: this.aimed((waiter) => {
      const blocker = this.dice.pick(this.cards);
      return {
        input: { from: blocker.ref, to: waiter.ref, relation: 'blocks' },
        refusals: { 'linked to itself': blocker === waiter, 'would close a cycle': blocker.waitsFor(waiter) },
        apply: () => void waiter.blockers.add(blocker),
      };
    }),

    unlinkItems: this.aimed((card) => {
      const waiter = this.dice.pick(this.cards.filter(({ blockers }) => blockers.size > 0)) ?? card;
      const blocker = this.dice.pick([...waiter.blockers]) ?? card;
      return {
        input: { from: blocker.ref, to: waiter.ref, relation: 'blocks' },
        refusals: { 'There is no link': !waiter.blockers.has(blocker) },
        apply: () => void waiter.blockers.delete(blocker),
      };
    }),

    claimSlice: this.aimed((card) => {
      const isNamed = this.dice.oneIn(2);
      const ready = this.inOrder([...this.areaIds, null]).filter(({ stage }) => stage === 'executing');
      const granted = (isNamed ? [card] : ready).find(({ isFree }) => isFree);
      return {
        by: this.assistant,
        input: isNamed ? { slice: card.ref } : {},
        apply: ({ claim }) => {
          if (granted) granted.claim = claim;
          return { slice: granted?.row ?? null };
        },
      };
    }),

    releaseSlice: () => {
      const card = this.dice.oneIn(3) ? undefined : this.dice.pick(this.cards.filter(({ claim }) => claim));
      const claim = card?.claim ?? this.released.at(-1);
      if (!claim) return undefined;
      return {
        by: this.assistant,
        input: { claim },
        refusals: { 'has lapsed, was released': !card },
        apply: () => {
          this.released.push(claim);
          card.claim = undefined;
          return card.row;
        },
      };
    },
  };

  async states() {
    const found = (await this.admin.data(CARDS)).slices.slices.map(({ holder, activity, blockedBy, ...card }) => ({
      ...card,
      isHeld: holder !== null,
      blockedBy: new Set(blockedBy),
      notes: activity.filter(({ kind }) => kind === 'note').map(({ body }) => body),
    }));
    const expected = this.inOrder([null, ...this.areaIds]).map(({ id, fields, stage, isHeld, blockedBy, notes }) => {
      return { id, ...fields, stage, isHeld, blockedBy: new Set(blockedBy), notes };
    });
    return { found, expected };
  }

  private aimed(move: (card: Card, via: Via) => Move) {
    return (via: Via) => (this.cards.length > 0 ? move(this.dice.pick(this.cards), via) : undefined);
  }

  private inOrder(areaIds: (number | null)[]) {
    return areaIds.flatMap((areaId) => this.cards.filter(({ fields }) => fields.areaId === areaId));
  }

  private someFields() {
    const text = (stem: string) => (this.dice.oneIn(5) ? '' : this.dice.word(stem));
    const areaId = this.dice.pick([null, ...this.areaIds]);
    return { title: this.dice.word('card'), spec: text('spec'), doneWhen: text('done'), areaId };
  }

  /** Who writes, with which claim and version: mostly the right ones. */
  private writeTo(card: Card) {
    const by = this.dice.pick([this.admin, this.assistant, this.assistant]);
    const strays = [this.released.at(-1), this.cards.find((other) => other !== card && other.claim)?.claim];
    const claim = this.dice.pick(this.dice.oneIn(5) ? strays : [card.claim, undefined]);
    const version = card.fields.version - Number(this.dice.oneIn(10));
    const refusals = {
      'is held by': by === this.assistant && card.isHeld && !claim,
      'has lapsed, was released': this.released.includes(claim),
      'is for another card': claim && claim !== card.claim && !this.released.includes(claim),
      'is at version': version !== card.fields.version,
    };
    return { by, input: { id: String(card.id), version, ...(claim && { claim }) }, refusals };
  }
}

/** On MCP the Inbox is `""`, since `null` there is an unused argument. */
function spelled(via: Via, fields: { areaId?: number | null }) {
  return via === 'mcp' && fields.areaId === null ? { ...fields, areaId: '' } : fields;
}
