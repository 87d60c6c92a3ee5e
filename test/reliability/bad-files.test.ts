/** @wholeOn embedded */
// Spoils a small file of every import format in many ways. A new format fails this until seed-files.ts has a file for it.
import { expect, jest, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { oneIn, WHOLE } from '../support/depth.js';
import { settled } from '../support/jobs.js';
import { useServer } from '../support/server.js';
import { mutationsOf } from './mutations.js';
import type { SeedFile } from './seed-file.js';
import { SEED_FILES } from './seed-files.js';
import { draw, ROUNDS, some, TIMEOUT_MS, useBreakages } from './sweep.js';

const server = useServer();
const breakages = useBreakages(server);
jest.setTimeout(TIMEOUT_MS);

const MUTANTS_OF_EACH_KIND = 2 * ROUNDS;

type Files = { path: string; bytes: Buffer }[];

const written = (seeds: SeedFile[]): Files =>
  seeds.map(({ path, data, write }) => ({ path, bytes: Buffer.from(write(data)) }));

/** As an upload, which can hold any bytes. Several files are a folder. */
async function upload(admin: Client, files: Files) {
  const isFolder = files.length > 1;
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const { id } = await admin.rest('POST', '/uploads', { name: isFolder ? 'notes' : files[0].path, size, isFolder });
  const parts = files.map(({ path, bytes }) => ({ path: isFolder ? path : '', base64: bytes.toString('base64') }));
  await admin.rest('POST', `/uploads/${id}/parts`, { parts });
  return id as string;
}

function mutantsOf(format: string, seeds: SeedFile[]) {
  return seeds.flatMap((seed, index) =>
    Object.entries(mutationsOf(seed)).flatMap(([kind, mutation]) =>
      draw(`${format} ${seed.path} ${kind}`, mutation, Math.ceil(MUTANTS_OF_EACH_KIND / seeds.length)).map(
        ({ how, bytes }) => ({
          what: `${seed.path}, where ${how}`,
          files: written(seeds).with(index, { path: seed.path, bytes }),
        }),
      ),
    ),
  );
}

test('every format has a seed file', async () => {
  const { formats } = await server.operator.rest('GET', '/imports/formats');
  expect(Object.keys(SEED_FILES).toSorted()).toEqual(formats.map(({ id }) => id).toSorted());
});

const FORMATS = Object.entries(SEED_FILES).map(([name, seeds]) => ({ name, seeds }));

test.each(oneIn(3, 'spoilt files', FORMATS))(
  'a spoilt $name file is imported or refused',
  async ({ name: format, seeds }) => {
    const { admin } = await server.team();
    const whole = await admin.rest('POST', '/imports', { upload: await upload(admin, written(seeds)) });
    expect(whole).toMatchObject({ format, change: expect.any(String) });

    const mutants = mutantsOf(format, seeds);
    for (const { what, files } of WHOLE ? mutants : some(format, mutants, 2 * ROUNDS)) {
      const id = await upload(admin, files);
      // The preview has to tell the format by itself. The import is told, so that its reader sees every file.
      for (const [step, options] of Object.entries({ preview: { dryRun: true }, import: { format } }))
        await breakages.watch(`${step} of ${what}`, () =>
          admin.request('POST', '/imports', { upload: id, ...options }),
        );
    }
    await settled(server);
    expect(breakages.take()).toEqual([]);
  },
);
