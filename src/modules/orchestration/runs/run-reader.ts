import { Injectable } from '@nestjs/common';
import { cutPage, manyForEach, pageSize, resumeAfter, type Context } from '../../../core/index.js';
import { slug } from '../../knowledge-base/index.js';
import { noSuchRun } from './run-lease.js';
import type { ListRunsInput, Run, RunPage } from './runs.dto.js';
import { findRun, newestRuns, runsOfInstances } from './runs.repository.js';

@Injectable()
export class RunReader {
  async get(context: Context, id: string): Promise<Run> {
    const run = await findRun(context, id);
    if (run) return run;
    throw noSuchRun(id, 'id');
  }

  async list(context: Context, input: ListRunsInput): Promise<RunPage> {
    const [before] = resumeAfter<[number]>(input, [Number.MAX_SAFE_INTEGER]);
    const flow = input.flow && slug(input.flow);
    const found = await newestRuns(context, { flow, status: input.status, before, limit: pageSize(input) + 1 });
    const { rows, cursor } = cutPage(found, input, (run) => [run.seq]);
    return { runs: rows.map(({ seq: _seq, ...run }) => run), cursor };
  }

  async ofInstances(context: Context, ids: readonly string[]): Promise<Run[][]> {
    return manyForEach<Run, string | null>(ids, await runsOfInstances(context, ids), (run) => run.instance);
  }
}
