import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { to, useLive } from '~/api';
import { Choice, ItemPicker, pathOfItem } from '~/features/items';
import { MapNamesDocument } from './palette.generated';

const PAGES = ['Maps', 'Cards', 'Knowledge', 'Orchestrations', 'Notifications', 'History', 'Settings'];
const CARD_REF = /^[a-z][a-z\d]{1,5}-\d+$/i;

/** Search, and a quick way to any page, map or card. */
export default function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const maps = useLive(MapNamesDocument, {}, { topics: [] }).data?.boards.boards ?? [];
  const go = (path: string): void => {
    onClose();
    void navigate(path);
  };

  function shortcuts(typed: string): ReactNode {
    const places = [
      { name: 'Home', path: to() },
      ...PAGES.map((name) => ({ name, path: to(name.toLowerCase()) })),
      ...(typed ? maps.map(({ id, name }) => ({ name, path: to('maps', id) })) : []),
    ].filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
    const ref = typed.toUpperCase();
    const card = CARD_REF.test(ref) ? [{ name: `Open ${ref}`, path: to('cards', ref) }] : [];
    return [...card, ...places.slice(0, typed ? 5 : undefined)].map(({ name, path }) => (
      <Choice key={path} value={path} onSelect={go}>
        <span className="row">
          <ArrowRight aria-hidden className="soft" /> {name}
        </span>
      </Choice>
    ));
  }

  return (
    <ItemPicker title="Search or go to" choices={shortcuts} onPick={(item) => go(pathOfItem(item))} onClose={onClose} />
  );
}
