import type { ReactNode } from 'react';
import { ItemLink } from '~/features/items';
import type { RowFragment } from './fragments.generated';
import styles from './cards.module.css';
import { StandingMarks } from './standing';

/** A card in `Rows`. Its children follow its own marks. */
export function CardRow({ card, children }: { card: RowFragment; children?: ReactNode }): ReactNode {
  return (
    <li className={styles.cardRow}>
      <ItemLink item={{ item: card.ref, kind: 'slice', title: card.title }} />
      <span className={styles.rowMarks}>
        <StandingMarks card={card} />
        {children}
      </span>
    </li>
  );
}
