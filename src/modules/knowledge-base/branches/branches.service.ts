import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import {
  cutPage,
  ExtensionPoint,
  Extensions,
  given,
  isEmpty,
  manyForEach,
  pageSize,
  quote,
  Refusal,
  resumeAfter,
  type Context,
} from '../../../core/index.js';
import { lockKnowledge } from '../lock.js';
import { MAIN, requireSlug, slug } from '../names.js';
import { WorkItems } from '../work/work-items.js';
import { keysOf } from '../work/work-provider.js';
import { announceBranch, findBranch, requireOpen, setBranchStatus } from './branch-rows.js';
import { BranchEntity } from './branch.entity.js';
import type {
  BranchPage,
  ChangeCounts,
  Commit,
  KbBranch,
  ListBranchesInput,
  OpenBranchInput,
  RecordCommitInput,
  UpdateBranchInput,
} from './branches.dto.js';

const CHANGE_COUNTS = `
  SELECT count(*) FILTER (WHERE NOT deleted AND base IS NULL) AS added,
         count(*) FILTER (WHERE NOT deleted AND base <> jsonb_build_object('title', title, 'uri', uri, 'content', content)) AS changed,
         count(*) FILTER (WHERE deleted) AS removed,
         (SELECT count(*) FROM kb_links WHERE workspace_id = $1 AND branch = listed.id) AS links
  FROM kb_nodes WHERE workspace_id = $1 AND branch = listed.id`;

/** Leaves room in a slug for the number that tells namesakes apart. */
const MAX_STEM_LENGTH = 55;

/** Chats are kept by a module that builds on this one. */
export interface BranchChats {
  /** Refuses a code that names no chat, calling it `argument`. */
  move(context: Context, move: { code: string; branch: string }, argument: string): Promise<unknown>;
}

export const BranchChats = new ExtensionPoint<BranchChats>('BranchChats');

@Injectable()
export class BranchesService {
  constructor(
    private readonly workItems: WorkItems,
    private readonly extensions: Extensions,
  ) {}

  async list(context: Context, input: ListBranchesInput): Promise<BranchPage> {
    const gates =
      input.workItem === undefined
        ? null
        : await this.keysFor(
            context,
            (await this.workItems.named(context, input.workItem, 'workItem'))?.key ?? input.workItem,
          );
    const found = await context.db.rows<BranchEntity>(
      `SELECT * FROM kb_branches
       WHERE workspace_id = $1 AND ($2::text IS NULL OR status = $2) AND ((status = 'open')::int, seq) < ($3::bigint, $4)
         AND ($6::text[] IS NULL OR work_item = ANY($6))
       ORDER BY status = 'open' DESC, seq DESC LIMIT $5`,
      [context.actor.workspace.id, input.status, ...resumeAfter(input, [2, 0]), pageSize(input) + 1, gates],
    );
    const { rows, cursor } = cutPage(found, input, (branch) => [Number(branch.status === 'open'), branch.seq]);
    return { branches: await this.describe(context, rows), cursor };
  }

  async get(context: Context, id: string): Promise<KbBranch> {
    const [branch] = await this.describe(context, [await findBranch(context, id)]);
    return branch!;
  }

  /** The oldest open branch that the work item gates. */
  async openFor(context: Context, key: string): Promise<string | undefined> {
    const workItem = In(await this.keysFor(context, key));
    const where = { workspaceId: context.actor.workspace.id, workItem, status: 'open' as const };
    return (await context.db.orm.findOne(BranchEntity, { where, order: { seq: 'ASC' } }))?.id;
  }

  /** The work item, or null, of each of the branches that is open. */
  async gatesOf({ db, actor }: Context, ids: readonly string[]): Promise<Map<string, string | null>> {
    const open = await db.rows<Pick<BranchEntity, 'id' | 'workItem'>>(
      `SELECT id, work_item FROM kb_branches WHERE workspace_id = $1 AND id = ANY($2) AND status = 'open'`,
      [actor.workspace.id, ids],
    );
    return new Map(open.map(({ id, workItem }) => [id, workItem]));
  }

  async open(context: Context, input: OpenBranchInput): Promise<KbBranch> {
    const { db, actor } = context;
    await lockKnowledge(context);
    const id = await this.freeId(context, input);
    const workItem = input.workItem && (await this.workItems.get(context, input.workItem, 'workItem')).key;
    const { name, description = '', gitBranch } = input;
    await db.orm.insert(BranchEntity, {
      workspaceId: actor.workspace.id,
      id,
      name,
      description,
      status: 'open',
      workItem,
      gitBranch,
      openedBy: actor.userId,
    });
    announceBranch(context, 'opened', await findBranch(context, id));
    if (input.chat) await this.extensions.only(BranchChats).move(context, { code: input.chat, branch: id }, 'chat');
    return this.get(context, id);
  }

  async update(context: Context, { id, ...fields }: UpdateBranchInput): Promise<KbBranch> {
    const branch = requireOpen(await this.lock(context, id));
    const workItem = fields.workItem && (await this.workItems.get(context, fields.workItem, 'workItem')).key;
    const patch = given({ ...fields, workItem });
    if (isEmpty(patch))
      throw new Refusal('invalid', 'Nothing to change. Send `name`, `description`, `workItem` or `gitBranch`.');
    await context.db.orm.update(BranchEntity, { workspaceId: branch.workspaceId, id: branch.id }, patch);
    announceBranch(context, 'updated', { ...branch, ...patch });
    return this.get(context, id);
  }

  /** Recording a commit again only updates its message. */
  async recordCommit(context: Context, { id, commit, message }: RecordCommitInput): Promise<KbBranch> {
    const branch = requireOpen(await this.lock(context, id));
    const isRepeat = await context.db.first(
      'SELECT commit FROM kb_commits WHERE workspace_id = $1 AND branch = $2 AND commit = $3',
      [branch.workspaceId, branch.id, commit],
    );
    await context.db.rows(
      `INSERT INTO kb_commits (workspace_id, branch, commit, message) VALUES ($1, $2, $3, coalesce($4, ''))
       ON CONFLICT (workspace_id, branch, commit) DO UPDATE SET message = coalesce($4, kb_commits.message)`,
      [branch.workspaceId, branch.id, commit, message],
    );
    const line = `Recorded the commit ${commit} on the branch ${branch.id}${message ? `: ${quote(message)}` : ''}.`;
    if (!isRepeat) await this.workItems.log(context, branch.workItem, line);
    announceBranch(context, 'committed', branch, { commit });
    return this.get(context, id);
  }

  async abandon(context: Context, id: string): Promise<KbBranch> {
    await setBranchStatus(context, requireOpen(await this.lock(context, id)), 'abandoned');
    return this.get(context, id);
  }

  async reopen(context: Context, id: string): Promise<KbBranch> {
    const branch = await this.lock(context, id);
    if (branch.status === 'merged')
      throw new Refusal('refused', `The branch ${branch.id} is merged, and never reopens. Open a new one.`);
    if (branch.status === 'open') throw new Refusal('refused', `The branch ${branch.id} is already open.`);
    await setBranchStatus(context, branch, 'open');
    return this.get(context, id);
  }

  /** Every key under which a branch may name the work item. */
  private async keysFor(context: Context, key: string): Promise<string[]> {
    const [item] = await this.workItems.find(context, [key]);
    return item ? keysOf(item) : [key];
  }

  private async lock(context: Context, id: string): Promise<BranchEntity> {
    await lockKnowledge(context);
    return findBranch(context, id);
  }

  /** An id that was asked for must be free; one made from the name gets a number when it is not. */
  private async freeId({ db, actor }: Context, { id, name }: OpenBranchInput): Promise<string> {
    const stem = id
      ? requireSlug(id, 'id')
      : slug(Array.from(requireSlug(name, 'name')).slice(0, MAX_STEM_LENGTH).join(''));
    if (stem === MAIN)
      throw new Refusal('refused', `'${MAIN}' is reserved for what branches merge into. Choose another name.`);
    const namesakes = await db.rows<{ id: string }>(
      'SELECT id FROM kb_branches WHERE workspace_id = $1 AND starts_with(id, $2)',
      [actor.workspace.id, stem],
    );
    const taken = new Set(namesakes.map((branch) => branch.id));
    if (id && taken.has(stem))
      throw new Refusal(
        'conflict',
        `The \`id\` ${quote(stem)} is taken by another branch. Choose another, or leave it out.`,
      );
    let candidate = stem;
    for (let number = 2; taken.has(candidate); number++) candidate = `${stem}-${number}`;
    return candidate;
  }

  private async describe(context: Context, rows: BranchEntity[]): Promise<KbBranch[]> {
    const ids = rows.map((row) => row.id);
    const parameters = [context.actor.workspace.id, ids];
    const counts = await context.db.rows<ChangeCounts>(
      `SELECT counts.* FROM unnest($2::text[]) WITH ORDINALITY AS listed (id, place), LATERAL (${CHANGE_COUNTS}) counts ORDER BY place`,
      parameters,
    );
    const commits = await context.db.rows<Commit & { branch: string }>(
      'SELECT branch, commit, message, at FROM kb_commits WHERE workspace_id = $1 AND branch = ANY($2) ORDER BY seq',
      parameters,
    );
    const commitsOf = manyForEach(ids, commits, (commit) => commit.branch);
    const items = await this.workItems.find(
      context,
      rows.map((row) => row.workItem),
    );
    return rows.map(({ workspaceId: _workspace, seq: _seq, announcedConflicts: _announced, ...branch }, index) => ({
      ...branch,
      workItem: items[index]?.key ?? branch.workItem,
      workItemState: items[index]?.state ?? null,
      workItemFinished: items[index]?.finished ?? null,
      commits: commitsOf[index]!.map(({ branch: _branch, ...commit }) => commit),
      changes: counts[index]!,
    }));
  }
}
