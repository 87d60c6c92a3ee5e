import {
  ArrowUpRight,
  ChevronsDownUp,
  ChevronsUpDown,
  CornerDownRight,
  FileText,
  ListPlus,
  Palette,
  Pencil,
  Shapes,
  Spline,
  Trash2,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { to } from '~/api';
import { IconButton, LinkButton, Menu, MenuItem, MenuSeparator } from '~/ui';
import styles from './canvas.module.css';
import { PortalDialog } from './dialogs';
import { Choice } from './map-tools';
import type { Link } from './model';
import { HUES } from './paint';
import type { Figure } from './scene';
import { useEditor } from './use-editor';

const VARIANTS = { default: 'Plain', parent: 'Heading', image: 'Picture, from its notes' } as const;

interface BlockToolbarProps {
  figure: Figure;
  onNotes(): void;
  onStartLink(): void;
  onOpenLink(link: Link): void;
  /** Hands the keyboard back to the canvas. */
  onDone(): void;
}

export function BlockToolbar({ figure, onNotes, onStartLink, onOpenLink, onDone }: BlockToolbarProps): ReactNode {
  const { canEdit, addNext, rename, toggle, remove } = useEditor();
  const { id, block, isCollapsed, descendants } = figure;
  return (
    <div className={styles.blockTools} role="group" aria-label="Selected block">
      {canEdit && (
        <>
          <IconButton icon={CornerDownRight} label="Add a child (Tab)" onClick={() => addNext(figure, 'child')} />
          <IconButton
            icon={ListPlus}
            label="Add a sibling (Enter)"
            disabled={!figure.parent}
            onClick={() => addNext(figure, 'sibling')}
          />
          <IconButton icon={Pencil} label="Edit the title (F2)" onClick={() => rename(figure)} />
          <LinksMenu id={id} onStartLink={onStartLink} onOpenLink={onOpenLink} />
          <LookMenus figure={figure} />
        </>
      )}
      <IconButton
        icon={isCollapsed ? ChevronsUpDown : ChevronsDownUp}
        label={isCollapsed ? 'Expand' : 'Collapse'}
        disabled={descendants === 0}
        onClick={() => (toggle(id), onDone())}
      />
      <IconButton icon={FileText} label="Notes and links" onClick={onNotes} />
      {block.linkedBoardId && (
        <LinkButton
          tone="quiet"
          icon={ArrowUpRight}
          to={to('maps', block.linkedBoardId)}
          aria-label="Open its map"
          title="Open its map"
        />
      )}
      {canEdit && <IconButton icon={Trash2} label="Delete" onClick={() => (remove(figure), onDone())} />}
    </div>
  );
}

function LinksMenu({
  id,
  onStartLink,
  onOpenLink,
}: { id: string } & Pick<BlockToolbarProps, 'onStartLink' | 'onOpenLink'>): ReactNode {
  const { board } = useEditor();
  const links = board.edges.filter(({ source, target, kind }) => target === id || (source === id && kind === 'goal'));
  const otherEnd = ({ source, target }: Link): string | undefined =>
    board.blocks.find((block) => block.id === (source === id ? target : source))?.title;
  return (
    <Menu align="start" trigger={<IconButton icon={Spline} label="Links" />}>
      <MenuItem onSelect={onStartLink}>Link to another block</MenuItem>
      {links.length > 0 && <MenuSeparator />}
      {links.map((link) => (
        <MenuItem key={link.id} onSelect={() => onOpenLink(link)}>
          <span className="clip">
            Edit the link {link.source === id ? 'to' : 'from'} {otherEnd(link)}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

function LookMenus({ figure: { id, block } }: { figure: Figure }): ReactNode {
  const { edits } = useEditor();
  const [isChoosingMap, setIsChoosingMap] = useState(false);
  const paint = (bgColor: string | null): void => edits.patch(id, { bgColor, bgColorLight: null, bgColorDark: null });
  const variant = block.blockVariant ?? 'default';
  return (
    <>
      <Menu align="start" trigger={<IconButton icon={Palette} label="Colour" />}>
        <Choice isChosen={!block.bgColor} onSelect={() => paint(null)}>
          As its branch
        </Choice>
        <div className={styles.swatches}>
          {Object.entries(HUES).map(([name, background]) => (
            <MenuItem key={name} onSelect={() => paint(name)}>
              <span
                className={styles.swatch}
                style={{ background }}
                title={name}
                data-chosen={block.bgColor === name}
              />
              <span className="visually-hidden">{name}</span>
            </MenuItem>
          ))}
        </div>
      </Menu>
      <Menu align="start" trigger={<IconButton icon={Shapes} label="Kind of block" />}>
        {Object.entries(VARIANTS).map(([value, name]) => (
          <Choice
            key={value}
            isChosen={variant === value}
            onSelect={() => edits.patch(id, { blockVariant: value as keyof typeof VARIANTS, linkedBoardId: null })}
          >
            {name}
          </Choice>
        ))}
        <Choice isChosen={variant === 'portal'} onSelect={() => setIsChoosingMap(true)}>
          Portal to a map…
        </Choice>
        <MenuSeparator />
        <Choice
          isChosen={!!block.isTextExpanded}
          onSelect={() => edits.patch(id, { isTextExpanded: !block.isTextExpanded })}
        >
          Show its notes on the map
        </Choice>
      </Menu>
      {isChoosingMap && <PortalDialog blockId={id} onClose={() => setIsChoosingMap(false)} />}
    </>
  );
}
