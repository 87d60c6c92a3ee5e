import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { FieldName } from '../cards/card-fields.js';

/** A short stand-in for the value of each field. Null means that the card and its file have never agreed on it. */
export type Fingerprints = Partial<Record<FieldName, string | null>>;

/** What a card was last imported as. A field that no longer has its fingerprint has been edited here since. */
@Entity('imported_cards')
export class ImportedCardEntity {
  /** What files call the card. One card can have several: its key in another tracker, and its name in an export. */
  @PrimaryColumn('text') key!: string;
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('integer') sliceId!: number;
  /** Null where only blockers were imported. Read it through `lastImported`. */
  @Column('jsonb', { nullable: true }) fingerprints!: Fingerprints | null;
  @Column('integer', { array: true }) noteIds!: number[];
  @Column('integer', { array: true }) blockerIds!: number[];
}
