import { useLayoutEffect, useRef, useState } from 'react';

/** The same functions for good, each of which calls its latest namesake. What is given them need not draw again. */
export function useSteady<Actions extends object>(actions: Actions): Actions {
  const latest = useRef(actions as Record<string, (...args: unknown[]) => unknown>);
  useLayoutEffect(() => void (latest.current = actions as typeof latest.current));
  const [steady] = useState(() =>
    Object.keys(actions).reduce(
      (all, name) => ({ ...all, [name]: (...args: unknown[]) => latest.current[name]!(...args) }),
      actions,
    ),
  );
  return steady;
}
