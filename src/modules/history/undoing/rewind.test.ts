import { expect, test } from '@jest/globals';
import type { Entry, Row } from '../tables.js';
import { rewind } from './rewind.js';

const RULES = { noun: 'card', secondary: ['rank'] };
const entry = (before: Row | null, after: Row | null) => ({ before, after, patched: [] as string[] }) as Entry;

test('a secondary column collides only with a change that set nothing else', async () => {
  const moved = entry({ area: 1, rank: 'a' }, { area: 2, rank: 'b' });
  expect((await rewind({ area: 2, rank: 'c' }, [moved], RULES)).to).toEqual({ area: 1, rank: 'c' });
  expect((await rewind({ area: 2, rank: 'c' }, [entry({ rank: 'a' }, { rank: 'b' })], RULES)).obstacle).toMatch(/rank/);
});

test('a field that someone has already put back is no obstacle', async () => {
  expect((await rewind({ title: 'Old' }, [entry({ title: 'Old' }, { title: 'New' })], RULES)).obstacle).toBeUndefined();
});

test('a row that was added is removed only if it has not been edited since', async () => {
  const added = entry(null, { title: 'New', version: 1 });
  expect((await rewind({ title: 'New', version: 3 }, [added], RULES)).to).toBeNull();
  expect((await rewind({ title: 'Edited', version: 2 }, [added], RULES)).obstacle).toBe('had its title changed');
});
