// The built server in this process, for a benchmark that loads data or sets the planner's statistics by SQL, which the
// embedded database allows only to the process that has it open.
import { Database, Settings } from '../../dist/platform/index.js';
import { startServer } from '../../dist/server.js';
import { Caller } from './caller.js';
import { withStore } from './store.js';

export function withServer(work, settings = {}) {
  return withStore(async (env) => {
    const { app, url } = await startServer(new Settings({ ...env, ...settings }));
    try {
      const database = app.get(Database);
      const sql = (text, parameters) => database.autocommit((db) => db.rows({}, text, parameters));
      return await work(Object.assign(await Caller.to(url, env.THROUGHLINE_OWNER_KEY), { database, sql }));
    } finally {
      await app.close();
    }
  });
}
