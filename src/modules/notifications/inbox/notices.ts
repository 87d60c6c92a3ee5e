// Which events people are told of, who is told, and in what words.
import { count, shorten } from '../../../core/index.js';
import type { LoggedEvent } from '../../../platform/index.js';

export interface Wording {
  line: string;
  detail?: string | null;
  /** A page of the web app, within the workspace. */
  path: string;
}

interface Notice<Data> {
  to(data: Data): (string | null)[];
  /** For an outcome that nobody chose: its recipients are told even when their own call brought it about. */
  always?: true;
  /** `who` did it, as the start of a sentence. */
  word(data: Data, who: string): Wording;
}

interface CardData {
  ref: string;
  title: string;
  assigneeId: string | null;
  creatorId: string;
}

interface BranchData {
  branch: string;
  name: string;
  openedBy: string;
}

interface InstanceData {
  orchestration: string;
  orchestrationName: string;
  state: string;
  title: string | null;
  reason?: string;
  startedBy: string;
}

interface RunData {
  flow: string;
  flowName: string;
  outcome: 'failed' | 'error';
  message: string | null;
  title: string | null;
  orchestration: string | null;
  startedBy: string;
}

const DETAIL_LENGTH = 1000;

const named = (title: string): string => `“${title}”`;
const card = ({ ref, title }: CardData): string => `${ref} ${named(title)}`;
const page = (folder: string, id: string): string => `${folder}/${encodeURIComponent(id)}`;
const notice = <Data>(rule: Notice<Data>): Notice<unknown> => rule;

const instanceIs = (condition: string): Notice<unknown> =>
  notice<InstanceData>({
    to: ({ startedBy }) => [startedBy],
    always: true,
    word: ({ orchestration, orchestrationName, state, title, reason }) => ({
      line: title
        ? `${named(title)} is ${condition} at ${state} in ${named(orchestrationName)}.`
        : `${named(orchestrationName)} is ${condition} at ${state}.`,
      detail: reason,
      path: page('orchestrations', orchestration),
    }),
  });

const NOTICES: Record<string, Notice<unknown>> = {
  'slice.assigned': notice<CardData>({
    to: ({ assigneeId }) => [assigneeId],
    word: (data, who) => ({ line: `${who} assigned you ${card(data)}.`, path: page('cards', data.ref) }),
  }),
  'slice.ready_to_ship': notice<CardData>({
    to: ({ assigneeId, creatorId }) => [assigneeId, creatorId],
    word: (data) => ({ line: `${card(data)} is ready to ship.`, path: page('cards', data.ref) }),
  }),
  'board.member_added': notice<{ boardId: string; name: string; userId: string; role: string }>({
    to: ({ userId }) => [userId],
    word: ({ boardId, name, role }, who) => ({
      line: `${who} added you to the map ${named(name)} as ${role}.`,
      path: page('maps', boardId),
    }),
  }),
  'branch.merged': notice<BranchData & { forcedConflicts: number }>({
    to: ({ openedBy }) => [openedBy],
    word: ({ branch, name, forcedConflicts }, who) => ({
      line: `${who} merged the branch ${named(name)}.`,
      detail: forcedConflicts > 0 ? `The merge was forced past ${count(forcedConflicts, 'conflict')}.` : null,
      path: page('knowledge/branches', branch),
    }),
  }),
  'branch.conflicted': notice<BranchData & { conflicts: number }>({
    to: ({ openedBy }) => [openedBy],
    always: true,
    word: ({ branch, name, conflicts }) => ({
      line: `The branch ${named(name)} cannot merge: it has ${count(conflicts, 'conflict')}.`,
      path: page('knowledge/branches', branch),
    }),
  }),
  'instance.waiting': instanceIs('waiting'),
  'instance.stuck': instanceIs('stuck'),
  'run.failed': notice<RunData>({
    to: ({ startedBy }) => [startedBy],
    always: true,
    word: ({ flow, flowName, outcome, message, title, orchestration }) => ({
      line: `A run of ${named(flowName)}${title ? ` on ${named(title)}` : ''} ${outcome === 'error' ? 'broke off' : 'failed'}.`,
      detail: message,
      path: orchestration ? page('orchestrations', orchestration) : page('flows', flow),
    }),
  }),
};

export const NOTICED_TYPES = Object.keys(NOTICES);

export function recipientsOf({ type, data, userId, byAssistant }: LoggedEvent): string[] {
  const rule = NOTICES[type]!;
  const knowsAlready = (recipient: string): boolean => recipient === userId && !byAssistant && !rule.always;
  return [...new Set(rule.to(data))].flatMap((recipient) => (recipient && !knowsAlready(recipient) ? [recipient] : []));
}

export function wordingOf(event: LoggedEvent, recipientId: string, doerName = 'Throughline'): Wording {
  const assistant = event.userId === recipientId ? 'Your assistant' : `${doerName}’s assistant`;
  const { detail, ...wording } = NOTICES[event.type]!.word(event.data, event.byAssistant ? assistant : doerName);
  return { ...wording, detail: detail ? shorten(detail, DETAIL_LENGTH) : null };
}
