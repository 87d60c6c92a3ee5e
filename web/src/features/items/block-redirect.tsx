import type { ReactNode } from 'react';
import { Navigate, useParams } from 'react-router';
import { useLive } from '~/api';
import { Loaded } from '~/ui';
import { pathOfItem } from './item-link';
import { MapOfBlockDocument } from './items.generated';

/** An address for a block whose map the linking page does not know. */
export default function BlockRedirect(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useLive(MapOfBlockDocument, { id })}>
      {({ block }) => <Navigate to={pathOfItem({ item: id, kind: 'block', boardId: block.boardId })} replace />}
    </Loaded>
  );
}
