import { GitBranch, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { to, useLive, type Answer } from '~/api';
import { ItemLink, StageBadge, STAGES } from '~/features/items';
import { Badge, Loaded, Rows, Section, Time, type Tone } from '~/ui';
import { HomeCardsDocument, HomeWorkDocument } from './home.generated';
import type { HomeCardsQuery, HomeWorkQuery, SomeCardsFragment, SomeInstancesFragment } from './home.generated';
import styles from './home.module.css';

type Standing = Answer<HomeCardsQuery> & Answer<HomeWorkQuery>;

const TONES: Record<string, Tone> = { stuck: 'red', waiting: 'amber', running: 'blue' };

/** What waits for a person, most pressing first, and what assistants are on. */
export function Attention(): ReactNode {
  const cards = useLive(HomeCardsDocument, {}, { topics: ['slice'] });
  const work = useLive(HomeWorkDocument, {}, { topics: ['orchestration', 'knowledge'] });
  return (
    <div className={styles.column}>
      <Loaded query={cards}>
        {(ofCards) => <Loaded query={work}>{(ofWork) => <Lists {...ofCards} {...ofWork} />}</Loaded>}
      </Loaded>
    </div>
  );
}

function Lists({ stuck, branches, toShip, waiting, toDefine, toDesign, held, running }: Standing): ReactNode {
  const needs = [
    ...instanceRows(stuck),
    ...branches.branches.filter(({ conflictCount }) => conflictCount > 0).map(conflictRow),
    ...cardRows(toShip),
    ...instanceRows(waiting),
    ...cardRows(toDefine),
    ...cardRows(toDesign),
  ];
  // A run on a card holds it, and shows as that.
  const onOtherWork = running.instances.filter(({ subject }) => !subject?.startsWith('cards/'));
  const holds = [...cardRows(held, true), ...instanceRows({ ...running, instances: onOtherWork })];
  return (
    <>
      <Section title="Needs you">
        {needs.length > 0 ? (
          <Rows label="Needs you">{needs}</Rows>
        ) : (
          <p className="soft">Nothing is waiting for a person.</p>
        )}
      </Section>
      <Section title="Assistants hold">
        {holds.length > 0 ? (
          <Rows label="Assistants hold">{holds}</Rows>
        ) : (
          <p className="soft">No assistant has claimed anything.</p>
        )}
      </Section>
    </>
  );
}

function cardRows({ slices, total }: SomeCardsFragment, showsHolder = false): ReactNode[] {
  const rows = slices.map(({ ref, title, stage, holder }) => (
    <li key={ref}>
      <ItemLink item={{ item: ref, kind: 'slice', title }} />
      {showsHolder && holder ? (
        <span className={styles.holder}>
          {holder.agent}
          <span className="soft">
            lease ends <Time at={holder.expiresAt} />
          </span>
        </span>
      ) : (
        <StageBadge stage={stage} />
      )}
    </li>
  ));
  const [first] = slices;
  if (!first || total === slices.length) return rows;
  const which = showsHolder ? 'held' : `at “${STAGES[first.stage].name}”`;
  return [...rows, moreRow(to('cards'), `${total - slices.length} more ${which}`)];
}

function instanceRows({ instances, cursor }: SomeInstancesFragment): ReactNode[] {
  const rows = instances.map(({ id, orchestration, state, status, reason, work }) => (
    <li key={id}>
      <Link
        to={`${to('orchestrations', orchestration)}?instance=${id}`}
        className={styles.entry}
        title={reason ?? undefined}
      >
        <Workflow aria-hidden /> <span className="clip">{work?.title ?? orchestration}</span>
      </Link>
      <Badge tone={TONES[status]}>
        {status.replace(/^./, (first) => first.toUpperCase())} in {state}
      </Badge>
    </li>
  ));
  return cursor && instances[0]
    ? [...rows, moreRow(to('orchestrations'), `More that are ${instances[0].status}`)]
    : rows;
}

function conflictRow({ id, name, conflictCount }: Standing['branches']['branches'][number]): ReactNode {
  return (
    <li key={`branch ${id}`}>
      <Link to={to('knowledge', 'branches', id)} className={styles.entry}>
        <GitBranch aria-hidden /> <span className="clip">{name}</span>
      </Link>
      <Badge tone="red">{conflictCount === 1 ? '1 conflict' : `${conflictCount} conflicts`}</Badge>
    </li>
  );
}

function moreRow(path: string, words: string): ReactNode {
  return (
    <li key={words}>
      <Link to={path} className="small">
        <span className="soft">{words}</span>
      </Link>
    </li>
  );
}
