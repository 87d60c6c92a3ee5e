import { beforeEach } from '@jest/globals';
import type { Client } from './client.js';
import { Worker } from './orchestration.js';
import type { TestServer } from './server.js';
import type { Team } from './team.js';

/** A person and their assistant at work on cards, in a workspace that is new for each test. */
export class CardWork {
  team!: Team;
  admin!: Client;
  bot!: Client;
  worker!: Worker;

  constructor(server: Pick<TestServer, 'team'>) {
    beforeEach(async () => {
      this.team = await server.team();
      [this.admin, this.bot] = [this.team.admin, await this.team.key()];
      this.worker = new Worker(this.bot);
    });
  }

  newCard = (more = {}) =>
    this.admin.rest('POST', '/slices', {
      title: 'Rotate tokens',
      spec: 'Hourly.',
      doneWhen: 'Old ones fail.',
      ...more,
    });
  read = ({ id }) => this.admin.rest('GET', `/slices/${id}`);
  edit = ({ id }, patch: object) => this.admin.rest('PATCH', `/slices/${id}`, patch);
  verify = ({ id }, evidence = 'An old token got 401.') =>
    this.admin.rest('PUT', `/slices/${id}/verification`, { evidence });
  check = ({ id }, status: string, more = {}) =>
    this.admin.rest('POST', `/slices/${id}/checks`, { name: 'tests', status, ...more });
  openBranch = (workItem: string) => this.admin.rest('POST', '/knowledge/branches', { name: 'Tokens', workItem });
  branchStatus = async (id: string) => (await this.admin.rest('GET', `/knowledge/branches/${id}`)).status;
  write = (title: string, more = {}) =>
    this.bot.tool('kb_write', { action: 'add_node', kind: 'component', id: 'auth', title, ...more });

  /** Takes the next run, records evidence for its card and finishes. Returns where that left the instance. */
  build = async ({ id }) => {
    const { run } = await this.worker.orchestrate('next');
    await this.bot.tool('record_verification', { slice_id: id, claim: run, evidence: 'An old token got 401.' });
    return (await this.worker.flow('finish', { id: run })).after;
  };
}
