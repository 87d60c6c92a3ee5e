import { ChevronDown, ChevronRight, CircleDot, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { to } from '~/api';
import { Empty, IconButton, LinkButton, Notice, Section } from '~/ui';
import { useCanWrite, useCatalog, type NodeType } from '../catalog';
import shared from '../knowledge.module.css';
import { nodePath, useBranch } from '../paths';
import { LevelList, useChildRows, useNodeRows, type Row } from '../rows';
import { newNodePath, Shell } from '../shell';
import { WorkState } from './work-state';
import styles from './work.module.css';

/** Each open item is a request, so a long list starts closed. */
const MOST_OPENED = 12;

export function WorkPage(): ReactNode {
  const types = useCatalog().types.filter((type) => type.category === 'work');
  const branch = useBranch();
  return (
    <Shell>
      <div className={shared.column}>
        {branch && <Notice>Work is never branched: a change here is made on main at once.</Notice>}
        {types.map((type) => (
          <Breakdown key={type.id} type={type} />
        ))}
        {types.length === 0 && (
          <Empty
            icon={CircleDot}
            title="No type is for work"
            action={<Link to={to('settings', 'types')}>Define types</Link>}
          >
            Nodes of a work type have states, and their progress adds up.
          </Empty>
        )}
      </div>
    </Shell>
  );
}

function useIsWork(): (node?: { kind: string } | null) => boolean {
  const { typeOf } = useCatalog();
  return (node) => !!node && typeOf(node.kind)?.category === 'work';
}

function Breakdown({ type }: { type: NodeType }): ReactNode {
  const level = useNodeRows({ kind: type.id, isWork: true });
  const isWork = useIsWork();
  const path = newNodePath(type.id, useBranch());
  const isRoot = (row: Row): boolean => !isWork(row.parent);
  const isShort = (level.rows?.filter(isRoot).length ?? 0) <= MOST_OPENED;
  const adder = useCanWrite() && (
    <LinkButton icon={Plus} to={path} aria-label={`Add ${type.name}`}>
      Add
    </LinkButton>
  );
  return (
    <Section title={type.name} about={type.description} actions={adder}>
      <LevelList
        {...level}
        className={styles.breakdown}
        keeps={isRoot}
        empty={level.rows?.length ? 'Each is part of other work' : undefined}
      >
        {(row) => <WorkRow row={row} startsOpen={isShort} />}
      </LevelList>
    </Section>
  );
}

function Parts({ of }: { of: string }): ReactNode {
  return (
    <LevelList {...useChildRows(of, true)} keeps={useIsWork()}>
      {(row) => <WorkRow row={row} />}
    </LevelList>
  );
}

function WorkRow({ row, startsOpen = false }: { row: Row; startsOpen?: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const hasParts = row.children.some(useIsWork());
  return (
    <>
      <div className={styles.row}>
        {hasParts && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={`Parts of ${row.title}`}
            aria-expanded={isOpen}
            onClick={() => setIsOpen(!isOpen)}
          />
        )}
        <Link to={nodePath(row.key, useBranch())} className="grow clip">
          {row.title}
        </Link>
        <WorkState work={row} />
      </div>
      {hasParts && isOpen && <Parts of={row.key} />}
    </>
  );
}
