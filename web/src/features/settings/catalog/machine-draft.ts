// While an orchestration is edited, its transitions and its start name states by a key, which renaming leaves alone.

interface State {
  id: string;
}

interface Wiring<Row extends State> {
  initial: string | null;
  states: Row[];
  transitions: { state: string; on: string; to: string }[];
}

export type Keyed<Row extends State> = Row & { key: string };

/** The wiring under a new list of states, without whatever named one that was removed. */
export function withStates<Row extends Keyed<State>>(before: Wiring<Row>, states: Row[]): Wiring<Row> {
  const removed = new Set<string | null>(before.states.map(({ key }) => key));
  for (const { key } of states) removed.delete(key);
  return {
    states,
    initial: removed.has(before.initial) ? null : before.initial,
    transitions: before.transitions.filter(({ state, to }) => !removed.has(state) && !removed.has(to)),
  };
}

/** The wiring as it is saved, with names in place of keys. */
export function named<Row extends Keyed<State>>({
  initial,
  states,
  transitions,
}: Wiring<Row>): Wiring<Omit<Row, 'key'> & State> {
  const nameOf = (key: string): string => states.find((state) => state.key === key)?.id ?? key;
  return {
    initial: initial && nameOf(initial),
    states: states.map(({ key: _key, ...state }) => ({ ...state, id: state.id })),
    transitions: transitions.map(({ state, on, to }) => ({ state: nameOf(state), on, to: nameOf(to) })),
  };
}
