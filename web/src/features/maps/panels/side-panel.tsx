import { X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { IconButton } from '~/ui';
import styles from './panels.module.css';

interface SidePanelProps {
  label: string;
  /** Shown after the label. */
  about?: string;
  actions?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** A column beside the canvas, and on a phone a sheet over it. */
export function SidePanel({ label, about, actions, onClose, children }: SidePanelProps): ReactNode {
  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !(event.target as Element).closest('form, [role=menu]')) onClose();
  }
  return (
    <aside className={styles.panel} aria-label={label} onKeyDown={closeOnEscape}>
      <header>
        <h2>{label}</h2>
        <span className="grow clip soft">{about}</span>
        {actions}
        <IconButton icon={X} label="Close panel" onClick={onClose} />
      </header>
      {children}
    </aside>
  );
}
