import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';

/** Makes one empty embedded cluster for every test server to copy, which is much quicker than making its own. */
export default async function prepareEmptyCluster({ rootDir }) {
  const { dependencies } = JSON.parse(readFileSync(join(rootDir, 'package.json'), 'utf8'));
  const cluster = join(rootDir, 'node_modules/.cache', `cluster-${dependencies['@electric-sql/pglite']}`);
  process.env.TEST_EMPTY_CLUSTER = cluster;
  if (existsSync(cluster)) return;
  const draft = `${cluster}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, cluster);
}
