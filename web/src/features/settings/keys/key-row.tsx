import { useState, type ReactNode } from 'react';
import { mutate } from '~/api';
import { Badge, Button, Time } from '~/ui';
import { Confirm, Summary } from '../shared/parts';
import { RevokeKeyDocument, type ListedKeyFragment } from './keys.generated';

interface KeyRowProps {
  listed: ListedKeyFragment;
  owner?: string;
  /** Absent too where the viewer may not see the key's map. */
  map?: string;
}

export function KeyRow({ listed, owner = 'a former member', map }: KeyRowProps): ReactNode {
  const [isRevoking, setIsRevoking] = useState(false);
  const { id, name, kind, userId, creator, createdAt, lastUsedAt, revokedAt } = listed;
  const limits = limitsOf(listed, map);
  return (
    <li>
      <Summary
        name={name}
        badges={
          kind === 'full' ? (
            <Badge tone="amber">Full</Badge>
          ) : kind === 'integration' ? (
            <Badge tone="green">Integration</Badge>
          ) : (
            <Badge>{listed.clientId ? 'Connection' : 'Assistant'}</Badge>
          )
        }
      >
        {limits && <div>{limits}</div>}
        For {owner} · Made {creator.userId !== userId && `by ${creator.name} `}
        <Time at={createdAt} /> ·{' '}
        {lastUsedAt ? (
          <>
            Used <Time at={lastUsedAt} />
          </>
        ) : (
          'Never used'
        )}
      </Summary>
      {revokedAt ? (
        <span className="soft small">
          Revoked <Time at={revokedAt} />
        </span>
      ) : (
        <Button tone="quiet" aria-label={`Revoke ${name}`} onClick={() => setIsRevoking(true)}>
          Revoke
        </Button>
      )}
      {isRevoking && (
        <Confirm
          title={`Revoke ${name}?`}
          action="Revoke"
          onClose={() => setIsRevoking(false)}
          onSubmit={() => mutate(RevokeKeyDocument, { id })}
        >
          Whatever uses this key is refused from its next call. This cannot be undone.
        </Confirm>
      )}
    </li>
  );
}

function limitsOf({ kind, bound, readOnly, toolsets, boardId, branchId }: ListedKeyFragment, map?: string): string {
  const place = map ? `“${map}”` : 'one map';
  const limits = [
    kind === 'full' && bound && 'This workspace only',
    readOnly && 'Read-only',
    boardId && (branchId ? `Only a branch of ${place}` : `Only ${place}`),
    toolsets && `Tools: ${toolsets.join(', ')}`,
  ];
  return limits.filter(Boolean).join(' · ');
}
