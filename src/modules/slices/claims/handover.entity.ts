import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { HandoverKind } from './handover.dto.js';

/** Marks a note as a handover. */
@Entity('slice_handovers')
export class HandoverEntity {
  @PrimaryColumn('integer') noteId!: number;
  @Column('integer') sliceId!: number;
  @Column('text') kind!: HandoverKind;
  @Column('uuid') keyId!: string;
}
