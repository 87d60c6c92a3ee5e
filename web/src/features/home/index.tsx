import { useState, type ReactNode } from 'react';
import { useLive } from '~/api';
import { Loaded, Page } from '~/ui';
import { Desk } from './desk';
import { HomeContentsDocument } from './home.generated';
import { Welcome } from './welcome';

export default function HomePage(): ReactNode {
  const query = useLive(HomeContentsDocument, {}, { topics: ['board', 'slice', 'knowledge'] });
  return (
    <Page title="Home" width="wide">
      <Loaded query={query}>
        {({ boards, slices, nodes }) => (
          <Home isEmpty={boards.boards.length + slices.total + nodes.nodes.length === 0} />
        )}
      </Loaded>
    </Page>
  );
}

function Home({ isEmpty }: { isEmpty: boolean }): ReactNode {
  // The welcome stays when the first write arrives, since it may be showing a key that is shown only once.
  const [wasEmpty] = useState(isEmpty);
  return (
    <>
      {(wasEmpty || isEmpty) && <Welcome />}
      {!isEmpty && <Desk />}
    </>
  );
}
