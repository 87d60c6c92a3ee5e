import { Injectable } from '@nestjs/common';
import { reasonToRefuse, Refusal, type Context } from '../../../core/index.js';
import { WorkByKey } from '../../history/index.js';
import { READ_KNOWLEDGE } from '../../knowledge-base/index.js';
import { InstancesService } from '../../orchestration/index.js';
import { ProofReader, QuestionReader, READ_CARDS, SliceReader, type SliceSummary } from '../../slices/index.js';
import { digestMarkdown } from './digest-markdown.js';
import { DIGEST_ENTRIES, type AssistantWork, type Digest, type DigestData, type Visit } from './digest.dto.js';
import { countShipped, findAssistants, findFinished, findShipped } from './digest.repository.js';
import { readSince } from './since.js';
import { findLastVisit, saveVisit } from './visits.repository.js';

const DEFAULT_SPAN = '24h';
const CARDS_OF_AN_ASSISTANT = 5;
const NO_WORK = { changes: 0, cards: 0, nodes: 0, blocks: 0, lastAt: null };

/** Tells a person or an assistant what waits for them, and what happened while they were away. */
@Injectable()
export class DigestService {
  constructor(
    private readonly reader: SliceReader,
    private readonly questions: QuestionReader,
    private readonly proof: ProofReader,
    private readonly instances: InstancesService,
    private readonly work: WorkByKey,
  ) {}

  async read(context: Context, wanted = DEFAULT_SPAN): Promise<Digest> {
    const reason = reasonToRefuse(context.actor, READ_CARDS, false);
    if (reason) throw new Refusal('forbidden', reason);
    const start = wanted === 'last_visit' ? ((await findLastVisit(context)) ?? DEFAULT_SPAN) : wanted;
    const since = readSince(start, new Date());
    const data: DigestData = {
      since,
      ...(await this.asked(context, since)),
      ...(await this.finished(context, since)),
      ...(await this.stalled(context)),
      ...(await this.assistants(context, since)),
    };
    const cards = [...data.toReview, ...data.shipped];
    const checks = (await this.proof.checksOf(context, cards)).flat();
    return { ...data, markdown: digestMarkdown(data, checks, context.actor.userId) };
  }

  async recordVisit(context: Context): Promise<Visit> {
    return { lastVisit: await saveVisit(context) };
  }

  private async asked(
    context: Context,
    since: string,
  ): Promise<Pick<Digest, 'questions' | 'questionTotal' | 'answers' | 'answerTotal'>> {
    const { userId } = context.actor;
    const own = await this.questions.newest(context, { status: 'open', toId: userId }, DIGEST_ENTRIES);
    const all = await this.questions.newest(context, { status: 'open' }, DIGEST_ENTRIES);
    const filter = { status: 'answered', askerId: userId, closedSince: since } as const;
    const answered = await this.questions.newest(context, filter, DIGEST_ENTRIES);
    return {
      questions: [...own.questions, ...all.questions.filter(({ toId }) => toId !== userId)].slice(0, DIGEST_ENTRIES),
      questionTotal: all.total,
      answers: answered.questions,
      answerTotal: answered.total,
    };
  }

  private async finished(
    context: Context,
    since: string,
  ): Promise<Pick<Digest, 'shippedOn' | `${'toReview' | 'failing' | 'shipped'}${'' | 'Total'}`>> {
    const [toReview, failing] = [await findFinished(context, 'toReview'), await findFinished(context, 'failing')];
    const [shipped, shippedOn] = [await findShipped(context, since), await countShipped(context, since)];
    const cards = await this.load(context, [...toReview.ids, ...failing.ids, ...shipped]);
    return {
      toReview: cards(toReview.ids),
      toReviewTotal: toReview.total,
      failing: cards(failing.ids),
      failingTotal: failing.total,
      shipped: cards(shipped),
      shippedTotal: shippedOn.checked + shippedOn.ran + shippedOn.claimed + shippedOn.none,
      shippedOn,
    };
  }

  private async stalled(context: Context): Promise<Pick<Digest, 'stalled' | 'stalledTotal'>> {
    if (reasonToRefuse(context.actor, READ_KNOWLEDGE, false)) return { stalled: [], stalledTotal: 0 };
    const [stalled, stalledTotal] = await this.instances.stalled(context, DIGEST_ENTRIES);
    return { stalled, stalledTotal };
  }

  private async assistants(context: Context, since: string): Promise<Pick<Digest, 'assistants' | 'assistantTotal'>> {
    const done = await this.work.ofAssistants(context, since, CARDS_OF_AN_ASSISTANT);
    const byKey = new Map(done.map(({ keyId, ...work }) => [keyId, work]));
    const all = await findAssistants(context, [...byKey.keys()], CARDS_OF_AN_ASSISTANT);
    const shown = all
      .slice(0, DIGEST_ENTRIES)
      .map((row) => ({ ...row, ...(byKey.get(row.assistant.keyId!) ?? { ...NO_WORK, lastCards: [] }) }));
    const cards = await this.load(
      context,
      shown.flatMap(({ held, lastCards }) => [...held, ...lastCards]),
    );
    const assistants = shown.map(({ held, lastCards, ...work }): AssistantWork => {
      return { ...work, recent: cards(lastCards), holding: cards(held) };
    });
    return { assistants, assistantTotal: all.length };
  }

  /** Reads the cards at once, and returns a function that picks some of them in order. */
  private async load(context: Context, ids: number[]): Promise<(some: number[]) => SliceSummary[]> {
    const byId = new Map((await this.reader.summaries(context, ids.map(String))).map((card) => [card.id, card]));
    return (some) => some.flatMap((id) => byId.get(id) ?? []);
  }
}
