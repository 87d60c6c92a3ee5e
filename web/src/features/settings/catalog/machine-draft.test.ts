import { expect, test } from '@jest/globals';
import { named, withStates } from './machine-draft';

const [a, b] = ['a', 'b'].map((id) => ({ id, key: id }));
const transitions = [
  { state: 'a', on: 'ok', to: 'b' },
  { state: '*', on: 'failed', to: 'a' },
  { state: 'a', on: 'odd', to: 'unknown' },
];
const wiring = { initial: 'b', states: [a!, b!], transitions };

test('transitions and the start follow states that swap names', () => {
  const swapped = withStates(wiring, [
    { key: 'a', id: 'b' },
    { key: 'b', id: 'a' },
  ]);
  expect(named(swapped)).toEqual({
    initial: 'a',
    states: [{ id: 'b' }, { id: 'a' }],
    transitions: [
      { state: 'b', on: 'ok', to: 'a' },
      { state: '*', on: 'failed', to: 'b' },
      { state: 'b', on: 'odd', to: 'unknown' },
    ],
  });
});

test('removing a state removes only what named it', () => {
  expect(withStates(wiring, [a!])).toEqual({ initial: null, states: [a], transitions: transitions.slice(1) });
});
