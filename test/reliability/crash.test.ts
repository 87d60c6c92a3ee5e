import { isDeepStrictEqual } from 'node:util';
import { expect } from '@jest/globals';
import fc from 'fast-check';
import { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { useInstallations, type Command } from '../support/process.js';
import { OWNER_KEY } from '../support/server.js';
import { footprintsIn, TABLES, Writer, type Footprint } from './crash-writer.js';
import { complaintsAbout } from './doctor.js';

const KILLS = Number(process.env.TEST_KILLS ?? 20);
const WRITERS = 8;
/** How many writes each server acknowledges before it is killed. */
const LIFETIMES = fc.sample(fc.noBias(fc.integer({ min: 10, max: 90 })), { seed: 1, numRuns: KILLS });

const newInstallation = useInstallations();

/** What a story has left after each of its writes, from none to all, when nothing disturbs it. */
async function rehearse(operator: Client) {
  const writer = new Writer(0);
  const { label } = writer;
  const stages: Footprint[] = [undefined];
  while (writer.label === label) {
    expect(await writer.write(operator)).toBe(true);
    stages.push((await footprintsIn(operator))[label]);
  }
  const written = Object.keys(stages.at(-1)).map((place) => place.split(' ')[0]);
  expect(written).toEqual(TABLES);
  return stages;
}

async function writeUntilKilled(server: Command, client: Client, writers: Writer[], lifetime: number) {
  let acknowledged = 0;
  await Promise.all(
    writers.map(async (writer) => {
      while (await writer.write(client)) if (++acknowledged === lifetime) void server.kill();
    }),
  );
  expect(acknowledged).toBeGreaterThanOrEqual(lifetime);
  expect(await server.ended).toMatchObject({ code: null, stderr: '' });
}

/** A story stands at its last acknowledged write. The one that was in flight may be there too, but only whole. */
function expectWhole(writers: Writer[], found: Record<string, Footprint>, stages: Footprint[]) {
  for (const writer of writers) {
    for (const [label, done] of writer.acknowledged) {
      const landed = label === writer.label && isDeepStrictEqual(found[label], stages[done + 1]);
      expect({ label, done, rows: found[label] }).toEqual({ label, done, rows: stages[landed ? done + 1 : done] });
    }
  }
}

slowTest(
  `${KILLS} kills under ${WRITERS} writers lose no acknowledged write, leave none half done, and let none be done twice`,
  async () => {
    const installation = await newInstallation();
    let server = await installation.serve({ THROUGHLINE_OWNER_KEY: OWNER_KEY });
    const operator = () => new Client(server.url, OWNER_KEY);
    const stages = await rehearse(operator());
    // Each starts at another point of its story, so that a kill meets every kind of write.
    const writers = Array.from({ length: WRITERS }, (_, n) => new Writer(n + 1));
    for (const [n, writer] of writers.entries()) for (let step = 0; step < n; step++) await writer.write(operator());

    for (const lifetime of LIFETIMES) {
      await writeUntilKilled(server, operator(), writers, lifetime);
      server = await installation.serve();
      expectWhole(writers, await footprintsIn(operator()), stages);
      expect(await complaintsAbout(installation)).toEqual([]);
    }
  },
  (KILLS + 2) * 60_000,
);
