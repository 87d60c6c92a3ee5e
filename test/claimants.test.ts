import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Client } from './support/client.js';
import { useInstallations } from './support/process.js';
import { onPostgres } from './support/store.js';

const install = useInstallations();
const THROUGHLINE_OWNER_KEY = 'a-key-for-the-claimants-test-0123456789';
const CARDS = 500;

// The embedded database takes one process, and has no races to show.
(onPostgres ? describe : describe.skip)('on two processes', () => {
  test(`16 claimants drain ${CARDS} cards, none twice and none while blocked`, async () => {
    const installation = await install();
    const serve = () => installation.serve({ THROUGHLINE_OWNER_KEY }, { underLoad: true });
    const urls = [(await serve()).url, (await serve()).url];
    const owner = new Client(urls[0], THROUGHLINE_OWNER_KEY);
    const { secret } = await owner.rest('POST', '/keys', { name: 'Shared' });

    const refs: string[] = [];
    for (let n = 0; n < CARDS; n++) {
      refs.push((await owner.rest('POST', '/slices', { title: `Card ${n}`, spec: 'Spec', doneWhen: 'Seen' })).ref);
    }
    // Blockers rank after the cards that wait for them, so taking cards in order would be wrong.
    const gaps = fc.sample(fc.integer({ min: 1, max: 80 }), { seed: 11, numRuns: CARDS });
    const blockerOf = new Map(refs.map((ref, n) => [ref, refs[n + gaps[n] + 16]]));
    for (const [to, from] of blockerOf) if (from) await owner.rest('POST', '/links', { from, to, relation: 'blocks' });

    const taken = [];
    const closing = new Set<string>();
    const drain = async (claimant: Client) => {
      while (closing.size < CARDS) {
        const { slice, claim } = await claimant.tool('claim_slice');
        if (!slice) continue;
        const blocker = blockerOf.get(slice.ref);
        taken.push({ ref: slice.ref, url: claimant.url, wasBlocked: Boolean(blocker) && !closing.has(blocker) });
        await claimant.tool('record_verification', { slice_id: slice.id, evidence: 'Seen', claim });
        closing.add(slice.ref);
        await claimant.tool('update_slice', { slice_id: slice.id, status: 'shipped', claim });
      }
    };
    await Promise.all(Array.from({ length: 16 }, (_, n) => drain(new Client(urls[n % 2], secret))));

    expect(taken.map(({ ref }) => ref).toSorted()).toEqual(refs.toSorted());
    expect(taken.filter(({ wasBlocked }) => wasBlocked)).toEqual([]);
    expect(new Set(taken.map(({ url }) => url)).size).toBe(2);
    expect((await owner.rest('GET', '/slices?status=shipped')).total).toBe(CARDS);
  }, 240_000);
});
