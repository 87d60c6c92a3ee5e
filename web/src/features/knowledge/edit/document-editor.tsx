import { ArrowDown, ArrowUp, Eye, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Badge, Button, IconButton, Menu, MenuItem, MenuSeparator } from '~/ui';
import {
  FRAGMENT_NAMES,
  fragmentTypeOf,
  isSectionOf,
  numbersOf,
  type Fragment,
  type Piece,
  type TypeField,
} from '../content/content';
import { FragmentView } from '../content/node-content';
import { drafted, hasText, sectionOf, type DraftPiece, type DraftSection } from './draft';
import styles from './edit.module.css';

const MAX_DEPTH = 6;

interface PiecesProps {
  pieces: DraftPiece[];
  /** The section that they are in. */
  within?: { number: string; name: string };
  /** Fields that a top-level section must give. */
  required?: TypeField[];
  onChange(pieces: DraftPiece[]): void;
}

export function DocumentEditor({ pieces, within, required = [], onChange }: PiecesProps): ReactNode {
  const numbers = numbersOf(pieces, within?.number);
  const [added, setAdded] = useState<number>();
  const [removed, setRemoved] = useState<{ piece: DraftPiece; index: number }>();

  function add(piece: Piece): void {
    const fresh = piece.type === 'section' ? { ...drafted(piece, true), isOffered: false } : drafted(piece, true);
    setAdded(fresh.id);
    onChange([...pieces, fresh]);
  }
  function remove(piece: DraftPiece, index: number): void {
    if (hasText(piece)) setRemoved({ piece, index });
    onChange(pieces.toSpliced(index, 1));
  }
  function putBack(): void {
    onChange(pieces.toSpliced(removed!.index, 0, removed!.piece));
    setRemoved(undefined);
  }
  return (
    <div className={styles.pieces}>
      {pieces.map((piece, index) => {
        const name =
          piece.type === 'section'
            ? `section ${numbers[index]}`
            : `${FRAGMENT_NAMES[piece.type]} in ${within?.name ?? 'the document'}`;
        const moveTo = (place: number): void => onChange(pieces.toSpliced(index, 1).toSpliced(place, 0, piece));
        const menu = (
          <Menu label={`Arrange ${name}`}>
            <MenuItem icon={ArrowUp} disabled={index === 0} onSelect={() => moveTo(index - 1)}>
              Move up
            </MenuItem>
            <MenuItem icon={ArrowDown} disabled={index === pieces.length - 1} onSelect={() => moveTo(index + 1)}>
              Move down
            </MenuItem>
            <MenuItem icon={Trash2} isDangerous onSelect={() => remove(piece, index)}>
              Remove
            </MenuItem>
          </Menu>
        );
        const shared = {
          menu,
          isNew: piece.id === added,
          onChange: (next: DraftPiece) => onChange(pieces.with(index, next)),
        };
        return piece.type === 'section' ? (
          <SectionEditor
            key={piece.id}
            {...shared}
            section={piece}
            number={numbers[index]!}
            isRequired={required.some((field) => fragmentTypeOf(field) && isSectionOf(field, piece))}
          />
        ) : (
          <FragmentEditor key={piece.id} {...shared} fragment={piece} name={name} />
        );
      })}
      <div className="row">
        <Menu
          align="start"
          trigger={
            <Button tone="quiet" icon={Plus} aria-label={`Add to ${within?.name ?? 'the document'}`}>
              {within ? 'Add' : 'Add to the document'}
            </Button>
          }
        >
          <MenuItem disabled={within?.number.split('.').length === MAX_DEPTH} onSelect={() => add(sectionOf(''))}>
            Section
          </MenuItem>
          <MenuSeparator />
          {Object.entries(FRAGMENT_NAMES).map(([type, name]) => (
            <MenuItem key={type} onSelect={() => add({ type: type as Fragment['type'], text: '' })}>
              {name}
            </MenuItem>
          ))}
        </Menu>
        {removed && (
          <Button tone="quiet" onClick={putBack}>
            Put back what was removed
          </Button>
        )}
      </div>
    </div>
  );
}

interface PieceProps {
  menu: ReactNode;
  isNew: boolean;
  onChange(piece: DraftPiece): void;
}

/** A menu gives the focus back to its button as it closes, so a new control takes it just after. */
function focusSoon(control: HTMLElement | null): void {
  setTimeout(() => setTimeout(() => control?.focus()));
}

function SectionEditor({
  section,
  number,
  isRequired,
  menu,
  isNew,
  onChange,
}: PieceProps & { section: DraftSection; number: string; isRequired: boolean }): ReactNode {
  return (
    <div className={styles.section}>
      <div className={styles.heading}>
        <span className="soft">{number}</span>
        <input
          ref={isNew ? focusSoon : undefined}
          aria-label={`Heading of section ${number}`}
          placeholder="Heading"
          required
          maxLength={200}
          value={section.title}
          onChange={({ target }) => onChange({ ...section, title: target.value, isOffered: false })}
        />
        {isRequired && <Badge>Required</Badge>}
        {menu}
      </div>
      <DocumentEditor
        pieces={section.children}
        within={{ number, name: section.title || `section ${number}` }}
        onChange={(children) => onChange({ ...section, children })}
      />
    </div>
  );
}

function FragmentEditor({
  fragment,
  name,
  menu,
  isNew,
  onChange,
}: PieceProps & { fragment: DraftPiece & Fragment; name: string }): ReactNode {
  const [isPreviewing, setIsPreviewing] = useState(false);
  const isProse = fragment.type === 'markdown';
  return (
    <div className={styles.fragment}>
      {isPreviewing ? (
        <div className={styles.preview}>
          <FragmentView type={fragment.type} text={fragment.text} />
        </div>
      ) : (
        <textarea
          ref={isNew ? focusSoon : undefined}
          aria-label={name}
          placeholder={isProse ? 'Markdown' : `${FRAGMENT_NAMES[fragment.type]} source`}
          spellCheck={isProse}
          data-source={!isProse}
          value={fragment.text}
          onChange={({ target }) => onChange({ ...fragment, text: target.value })}
        />
      )}
      <div>
        {menu}
        <IconButton
          icon={isPreviewing ? Pencil : Eye}
          label={`${isPreviewing ? 'Edit' : 'Preview'} ${name}`}
          onClick={() => setIsPreviewing(!isPreviewing)}
        />
      </div>
    </div>
  );
}
