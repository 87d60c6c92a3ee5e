import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useLivePages } from '~/api';
import { useViewer } from '~/app/viewer';
import { Button, Checkbox, Empty, Loaded, Rows, Section, ShowMore } from '~/ui';
import { useMaps, useMembers } from '../shared/lists';
import { KeyRow } from './key-row';
import { KeysDocument } from './keys.generated';
import { NewKey } from './new-key';

export function KeysSettings(): ReactNode {
  const { isAdmin } = useViewer();
  const [params, setParams] = useSearchParams();
  const revoked = params.has('revoked');
  const query = useLivePages(KeysDocument, { revoked }, (page) => page.keys.cursor, {
    topics: ['user', 'workspace'],
    keepPrevious: true,
  });
  const [members, maps] = [useMembers(), useMaps()];
  const [isAdding, setIsAdding] = useState(false);
  return (
    <Section
      title={isAdmin ? 'Everyone’s keys' : 'Your keys'}
      about="Give each assistant and each integration a key of its own, so that history says who did what."
      actions={
        <Button tone="primary" icon={Plus} onClick={() => setIsAdding(true)}>
          New key
        </Button>
      }
    >
      <Loaded query={query}>
        {({ pages }) => {
          const keys = pages.flatMap((page) => page.keys.keys);
          if (keys.length === 0)
            return (
              <Empty icon={KeyRound} title="No keys">
                Make one to connect an assistant.
              </Empty>
            );
          return (
            <Rows label="Keys">
              {keys.map((key) => (
                <KeyRow
                  key={key.id}
                  listed={key}
                  owner={members.find(({ userId }) => userId === key.userId)?.name}
                  map={maps.find(({ id }) => id === key.boardId)?.name}
                />
              ))}
            </Rows>
          );
        }}
      </Loaded>
      <ShowMore query={query} />
      <Checkbox
        label="Show revoked keys"
        defaultChecked={revoked}
        onChange={({ target }) => setParams(target.checked ? { revoked: 'true' } : {}, { replace: true })}
      />
      {isAdding && <NewKey onClose={() => setIsAdding(false)} />}
    </Section>
  );
}
