import { Command } from 'cmdk';
import { useEffect, useState, type ReactNode } from 'react';
import { useLive, type Schema } from '~/api';
import { Dialog } from '~/ui';
import { ItemTitle, type ItemName } from './item-link';
import { SearchItemsDocument } from './items.generated';
import styles from './items.module.css';

const TYPING_PAUSE_MS = 120;

interface ItemPickerProps {
  title: string;
  kinds?: Schema.ItemKind[];
  /** Choices of the caller's own, as `Choice`s, for what has been typed. They come before the hits. */
  choices?(typed: string): ReactNode;
  onPick(item: ItemName): void;
  onClose(): void;
}

/** Finds a block, card or node by search. */
export function ItemPicker({ title, kinds, choices, onPick, onClose }: ItemPickerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const search = useLive(
    SearchItemsDocument,
    { query, kinds },
    { enabled: query !== '', keepPrevious: true, topics: [] },
  );
  const hits = (query && search.data?.search.hits) || [];
  const isSettled = query === typed.trim() && !search.isFetching;

  return (
    <Dialog title={title} onClose={onClose} isBare isWide>
      <Command label={title} shouldFilter={false} loop className={styles.picker}>
        <Command.Input value={typed} onValueChange={setTyped} placeholder={`${title}…`} maxLength={500} />
        <Command.List>
          {choices?.(typed.trim())}
          {hits.map((hit) => (
            <Choice key={hit.item} value={hit.item} onSelect={() => onPick(hit)}>
              <ItemTitle item={hit} />
              {![hit.title, hit.item].includes(hit.snippet) && <small className="clip soft">{hit.snippet}</small>}
            </Choice>
          ))}
        </Command.List>
        <Command.Empty>
          {search.error?.message ?? (typed ? (isSettled ? 'Nothing matches.' : 'Searching…') : 'Type to search.')}
        </Command.Empty>
      </Command>
    </Dialog>
  );
}

export const Choice = Command.Item;
