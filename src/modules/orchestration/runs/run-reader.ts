import { Injectable } from '@nestjs/common';
import { cutPage, pageSize, resumeAfter, type Context } from '../../../core/index.js';
import { slug } from '../../knowledge-base/index.js';
import { noSuchRun, RUN_COLUMNS } from './run-rows.js';
import type { ListRunsInput, Run, RunPage } from './runs.dto.js';

@Injectable()
export class RunReader {
  async get({ db, actor }: Context, id: string): Promise<Run> {
    const run = await db.first<Run>(`SELECT ${RUN_COLUMNS} FROM runs r WHERE workspace_id = $1 AND id = $2`, [
      actor.workspace.id,
      id,
    ]);
    if (run) return run;
    throw noSuchRun(id, 'id');
  }

  async list({ db, actor }: Context, input: ListRunsInput): Promise<RunPage> {
    const found = await db.rows<Run & { seq: number }>(
      `SELECT seq, ${RUN_COLUMNS} FROM runs r
       WHERE workspace_id = $1 AND ($2::text IS NULL OR flow ->> 'id' = $2) AND ($3::text IS NULL OR status = $3) AND seq < $4
       ORDER BY seq DESC LIMIT $5`,
      [
        actor.workspace.id,
        input.flow && slug(input.flow),
        input.status,
        ...resumeAfter(input, [Number.MAX_SAFE_INTEGER]),
        pageSize(input) + 1,
      ],
    );
    const { rows, cursor } = cutPage(found, input, (run) => [run.seq]);
    return { runs: rows.map(({ seq: _seq, ...run }) => run), cursor };
  }

  ofInstances({ db, actor }: Context, ids: readonly string[]): Promise<Run[]> {
    return db.rows(`SELECT ${RUN_COLUMNS} FROM runs r WHERE workspace_id = $1 AND instance = ANY($2) ORDER BY seq`, [
      actor.workspace.id,
      ids,
    ]);
  }
}
