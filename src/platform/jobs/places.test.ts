import { expect, test } from '@jest/globals';
import { Places } from './places.js';

const ticketsOf = (...lanes: string[]) => lanes.map((lane, id) => ({ id, lane, handler: 'job', attempts: 0 }));

test("with one place, a workspace's backlog takes turns with a later one's", () => {
  const places = new Places({});
  let due = ticketsOf('a', 'a', 'a', 'a', 'b', 'b');
  const order = [];
  while (due.length > 0) {
    const [job] = places.choose(due);
    order.push(job.lane);
    due = due.filter((other) => other !== job);
  }
  expect(order.join('')).toBe('ababaa');
});

test('a workspace with many lanes that never end gets half the places, spread over them', () => {
  const places = new Places({ concurrency: 8, laneConcurrency: 2 });
  const due = ticketsOf('a/1', 'a/1', 'a/2', 'a/2', 'a/3', 'a/3', 'b/1');
  const started = places.choose(due.slice(0, -1)).filter((job) => places.take(job));
  expect(started.map(({ lane }) => lane).toSorted()).toEqual(['a/1', 'a/1', 'a/2', 'a/3']);
  expect(places.choose(due)).toMatchObject([{ lane: 'b/1' }]);
});
