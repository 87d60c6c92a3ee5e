import { randomBytes } from 'node:crypto';
import { Contexts } from '../../src/core/contexts.js';
import { Authenticator, enterWorkspace, type Context } from '../../src/core/index.js';
import { CodeChanges, type LandedCommit } from '../../src/modules/knowledge-base/index.js';
import type { Client } from './client.js';
import type { TestServer } from './server.js';

export const SHOP = 'github.com/acme/shop';

type Change = string | LandedCommit['changes'][number];

/** Tells the knowledge base of commits as a sync does, with the times that a test chooses. */
export class DefaultBranch {
  constructor(
    private readonly server: TestServer,
    private readonly client: Client,
    private readonly repository = SHOP,
  ) {}

  async tell(work: (changes: CodeChanges, context: Context) => Promise<unknown>) {
    const { app } = this.server;
    const actor = enterWorkspace(await app.get(Authenticator).authenticate(`Bearer ${this.client.secret}`));
    await app.get(Contexts).write({ actor }, 'sync', (context) => work(app.get(CodeChanges), context));
  }

  /** Returns the commit's hash. */
  async commit(
    changes: Change[],
    { isHistory = false, ...more }: Partial<LandedCommit> & { isHistory?: boolean } = {},
  ) {
    const commit = {
      hash: randomBytes(20).toString('hex'),
      subject: 'Change it',
      cards: [],
      changes: changes.map((change) => (typeof change === 'string' ? { path: change } : change)),
      ...more,
    };
    await this.tell((code, context) =>
      code.land(context, this.repository, [{ landedAt: new Date().toISOString(), ...commit }], { isHistory }),
    );
    return commit.hash;
  }
}
