import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('imported_cards')
export class ImportedCardEntity {
  @PrimaryColumn('text') key!: string;
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('integer') sliceId!: number;
  @Column('text', { nullable: true }) title!: string | null;
  @Column('text', { nullable: true }) spec!: string | null;
  @Column('text', { nullable: true }) constraints!: string | null;
  @Column('text', { nullable: true }) doneWhen!: string | null;
  @Column('text', { nullable: true }) evidence!: string | null;
  @Column('text', { nullable: true }) status!: string | null;
  @Column('text', { nullable: true }) tags!: string | null;
  @Column('text', { nullable: true }) area!: string | null;
  @Column('text', { nullable: true }) assignee!: string | null;
  @Column('integer', { array: true }) noteIds!: number[];
  @Column('integer', { array: true }) blockerIds!: number[];
}
