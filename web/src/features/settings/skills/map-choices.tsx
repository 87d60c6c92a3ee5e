import type { ReactNode } from 'react';
import { useOwnMaps } from '../shared/lists';
import { Choices } from '../shared/parts';

export function MapChoices({ chosen = [] }: { chosen?: string[] }): ReactNode {
  const maps = useOwnMaps();
  // A map that the list has not brought yet must not lose the skill for that.
  const unlisted = chosen.filter((id) => !maps.some((map) => map.id === id));
  return (
    <>
      {maps.length > 0 && <Choices legend="In force on" name="boardIds" options={maps} chosen={chosen} />}
      {unlisted.map((id) => (
        <input key={id} type="hidden" name="boardIds" value={id} />
      ))}
      <p className="soft small">
        {maps.length > 0
          ? 'Whoever can read a map can read the skills that are in force on it.'
          : 'A skill stays a draft until you own a map to put it on.'}
      </p>
    </>
  );
}
