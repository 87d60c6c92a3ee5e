import type { Api } from '../api.js';
import { CONFLICT, FEATURE_MOVES, NODE_LINKS, NODES, type DemoNode } from './knowledge.js';
import { CLAIMS, QUESTIONS } from './loop.js';
import { BLOCKS, CROSS_LINKS, MAP } from './map.js';
import { AREAS, CARD_LINKS, CARDS, CHAT, INBOX, PROJECT, QUEUED, RUNS } from './project.js';
import type { DemoCheck, DemoRun } from './project.js';

const A_DAY_IN_SECONDS = 86_400;
const ORCHESTRATION = 'card-delivery';

/** Plays the demo's project through in order, as its person, their assistant and their CI would have. */
export class Story {
  /** The ref of the card that was made of each block. */
  private readonly refs: Record<string, string> = {};

  constructor(
    private readonly person: Api,
    private readonly assistant: Api,
    private readonly ci: Api,
  ) {}

  async tell(): Promise<void> {
    await this.person.call('PUT', '/workspace/card-key', { key: PROJECT.cardKey });
    await this.writeKnowledge();
    await this.promote(await this.drawMap());
    await this.fillInCards();
    await this.orchestrate();
    await this.ask();
    await this.workInTheLoop();
    await this.claimAndConflict();
    await this.chat();
  }

  private async writeKnowledge(): Promise<void> {
    for (const node of NODES) await save(this.person, node);
    for (const [from, relation, to] of NODE_LINKS) {
      const [dstKind, dstId] = to.split('/');
      await this.person.call('POST', `${routeOf(from)}/links`, { relation, dstKind, dstId });
    }
    for (const [key, state] of FEATURE_MOVES) await this.person.call('PUT', `${routeOf(key)}/state`, { state });
  }

  /** Returns the id of each block, by its ref. */
  private async drawMap(): Promise<Record<string, string>> {
    const { id } = await this.person.call<{ id: string }>('POST', '/boards', MAP);
    await this.person.call('PUT', `/boards/${id}/workspace-access`, { role: 'editor' });
    const document = { nodes: BLOCKS, edges: CROSS_LINKS };
    const applied = await this.assistant.call<{ nodes: Record<string, string> }>('POST', `/boards/${id}/blocks`, {
      document,
    });
    return applied.nodes;
  }

  private async promote(blockIds: Record<string, string>): Promise<void> {
    for (const { blocks, ...area } of AREAS) {
      const { id: areaId } = await this.person.call<{ id: number }>('POST', '/areas', area);
      for (const block of blocks) {
        const route = `/blocks/${blockIds[block]}/slices`;
        const { slices } = await this.person.call<{ slices: [{ ref: string }] }>('POST', route, { areaId });
        this.refs[block] = slices[0].ref;
      }
    }
    for (const card of INBOX) await this.assistant.call('POST', '/slices', card);
  }

  private async fillInCards(): Promise<void> {
    for (const [block, { decision, note, ...fields }] of Object.entries(CARDS)) {
      const route = `/slices/${this.refs[block]}`;
      await this.person.call('PATCH', route, fields);
      if (decision) await this.person.call('POST', `${route}/decisions`, { body: decision });
      if (note) await this.assistant.call('POST', `${route}/notes`, { body: note });
    }
    const itemOf = (name: string): string => this.refs[name] ?? `manual/${name}`;
    for (const [from, relation, to] of CARD_LINKS)
      await this.person.call('POST', '/links', { from: itemOf(from), relation, to: itemOf(to) });
  }

  private async orchestrate(): Promise<void> {
    const starter = await this.person.call<object>('GET', `/orchestrations/${ORCHESTRATION}`);
    // This way the unfinished run is still there when someone comes to look.
    await this.person.call('POST', '/orchestrations', { ...starter, leaseSeconds: A_DAY_IN_SECONDS });
    for (const run of RUNS) await this.run(run);
    await this.startOn(QUEUED);
  }

  private async run({ card, stages, writes = [], evidence, ending, check, ships }: DemoRun): Promise<void> {
    const route = `/slices/${this.refs[card]}`;
    const commit = ending?.commit;
    await this.startOn(card);
    const { run } = await this.assistant.call<{ run: string }>('POST', '/runs', { orchestration: ORCHESTRATION });
    for (const [stage, message] of Object.entries(stages))
      await this.assistant.call('POST', `/runs/${run}/stages`, { stage, message });
    for (const node of writes) await save(this.assistant, node, { run });
    if (evidence) await this.assistant.call('PUT', `${route}/verification`, { evidence, commit, claim: run });
    if (ending) await this.assistant.call('POST', `/runs/${run}/finish`, ending);
    if (check) await this.report(card, check, commit);
    if (ships) await this.person.call('PATCH', route, { status: 'shipped' });
  }

  private async startOn(card: string): Promise<void> {
    await this.person.call('POST', `/orchestrations/${ORCHESTRATION}/instances`, { subject: this.refs[card] });
  }

  private async ask(): Promise<void> {
    for (const { card, answer, ...question } of QUESTIONS) {
      const { id } = await this.assistant.call<{ id: number }>(
        'POST',
        `/slices/${this.refs[card]}/questions`,
        question,
      );
      if (answer) await this.person.call('POST', `/questions/${id}/answer`, { answer });
    }
  }

  private async workInTheLoop(): Promise<void> {
    for (const { card, writes = [], release, check } of CLAIMS) {
      const wanted = { slice: this.refs[card], context: true };
      const { claim, branch } = await this.assistant.call<{ claim: string; branch: string }>('POST', '/claims', wanted);
      for (const node of writes) await save(this.assistant, node, { branch });
      await this.assistant.call('DELETE', `/claims/${claim}`, release);
      if (check) await this.report(card, check, release.commit);
    }
  }

  private async report(card: string, check: DemoCheck, commit?: string): Promise<void> {
    await this.ci.call('POST', `/slices/${this.refs[card]}/checks`, { name: 'tests', commit, ...check });
  }

  private async claimAndConflict(): Promise<void> {
    const { card, branch: opening, node, inBranch, onMain } = CONFLICT;
    const ref = this.refs[card];
    await this.assistant.call('POST', '/claims', { slice: ref, leaseSeconds: A_DAY_IN_SECONDS });
    const branch = await this.assistant.call<{ id: string }>('POST', '/knowledge/branches', {
      ...opening,
      workItem: ref,
    });
    await this.assistant.call('PATCH', routeOf(node), { content: inBranch, branch: branch.id });
    await this.person.call('PATCH', routeOf(node), { content: onMain });
  }

  private async chat(): Promise<void> {
    const { title, node, question, answer } = CHAT;
    const { code } = await this.person.call<{ code: string }>('POST', '/chats', { title, node });
    await this.person.call('POST', `/chats/${code}/messages`, { text: question });
    await this.assistant.call('POST', `/chats/${code}/join`, {});
    await this.assistant.call('POST', `/chats/${code}/wait`, { timeout: 0 });
    await this.assistant.call('POST', `/chats/${code}/replies`, { text: answer, show: [{ node }] });
  }
}

function routeOf(key: string): string {
  return `/knowledge/nodes/manual/${key}`;
}

async function save(api: Api, { key, title, fields = {}, document = [] }: DemoNode, more = {}): Promise<void> {
  await api.call('PUT', routeOf(key), { title, content: { fields, document }, ...more });
}
