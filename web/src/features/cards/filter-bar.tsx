import { ListFilter } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { Button, IconButton, useHotkey } from '~/ui';
import type { AreaFragment } from './cards.generated';
import styles from './cards.module.css';
import { useAssignees } from './choices';
import { useFilters, VIEWS, type View } from './filters';
import { asPriority, PRIORITIES } from './priorities';

const TYPING_PAUSE_MS = 200;
const SWITCHES = [
  { name: 'ready', label: 'Ready', about: 'Cards that can be taken up now' },
  { name: 'held', label: 'Held', about: 'Cards that an assistant has claimed' },
  { name: 'closed', label: 'Closed', about: 'Also show shipped and dropped cards' },
] as const;

export function FilterBar({ areas }: { areas: AreaFragment[] }): ReactNode {
  const { view, values, isNarrowed, set, clear, searchFor } = useFilters();
  const people = useAssignees();
  const [isUnfolded, setIsUnfolded] = useState(isNarrowed);
  const bar = useRef<HTMLElement>(null);
  useHotkey('/', () => bar.current?.querySelector('input')?.focus());
  const { assignee = '', area = '' } = values;
  const isListed = ['', 'me', ...people.map(({ email }) => email)].includes(assignee);

  return (
    <div className={styles.bar}>
      <nav aria-label="Views of Cards" className={styles.views}>
        {Object.entries(VIEWS).map(([name, label]) => (
          <Link key={name} to={searchFor(name as View)} aria-current={name === view ? 'page' : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <IconButton
        icon={ListFilter}
        label="Filters"
        className={styles.unfold}
        aria-expanded={isUnfolded}
        onClick={() => setIsUnfolded(!isUnfolded)}
      />
      <search ref={bar} className={styles.filters} data-unfolded={isUnfolded}>
        <TextFilter label="Filter by text" placeholder="Filter…" value={values.q} onChange={(q) => set({ q })} />
        <TextFilter label="Filter by tag" placeholder="Tag" value={values.tag} onChange={(tag) => set({ tag })} />
        <select
          aria-label="Filter by assignee"
          value={assignee}
          onChange={({ target }) => set({ assignee: target.value })}
        >
          <option value="">Anyone</option>
          <option value="me">Me</option>
          {!isListed && <option>{assignee}</option>}
          {people.map(({ email, name }) => (
            <option key={email} value={email}>
              {name}
            </option>
          ))}
        </select>
        <select
          aria-label="Filter by priority"
          value={asPriority(values.priority) ?? ''}
          onChange={({ target }) => set({ priority: target.value })}
        >
          <option value="">Priority</option>
          {Object.entries(PRIORITIES).map(([priority, { name }]) => (
            <option key={priority} value={priority}>
              {name}
            </option>
          ))}
        </select>
        {view !== 'inbox' && (
          <select aria-label="Filter by area" value={area} onChange={({ target }) => set({ area: target.value })}>
            <option value="">Any area</option>
            <option value="inbox">Inbox</option>
            {areas.map(({ id, name, archived }) => (
              <option key={id} value={id}>
                {archived ? `${name} (archived)` : name}
              </option>
            ))}
          </select>
        )}
        {SWITCHES.filter(({ name }) => view !== 'inbox' || name !== 'closed').map(({ name, label, about }) => (
          <Button
            key={name}
            tone="quiet"
            title={about}
            aria-pressed={Boolean(values[name])}
            onClick={() => set({ [name]: values[name] ? '' : '1' })}
          >
            {label}
          </Button>
        ))}
        {isNarrowed && <Button onClick={clear}>Clear</Button>}
      </search>
    </div>
  );
}

interface TextFilterProps {
  label: string;
  placeholder: string;
  value?: string;
  onChange(text: string): void;
}

/** Shows what is being typed, and otherwise what the address says. */
function TextFilter({ label, placeholder, value = '', onChange }: TextFilterProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const commit = useEffectEvent(onChange);
  useEffect(() => {
    if (draft === undefined) return undefined;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  function leave(): void {
    if (draft !== undefined && draft.trim() !== value) onChange(draft);
    setDraft(undefined);
  }
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      maxLength={100}
      value={draft ?? value}
      onChange={({ target }) => setDraft(target.value)}
      onBlur={leave}
    />
  );
}
