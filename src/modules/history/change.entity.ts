import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../platform/index.js';

@OutsideHistory()
@Entity('changes')
export class ChangeEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') operation!: string;
  @Column('uuid') userId!: string;
  @Column('uuid', { nullable: true }) keyId!: string | null;
  @Column('boolean') byAssistant!: boolean;
  @TimeColumn() at!: string;
  /** The delegated turn. A turn may work under a flow's run, so a change can have both. */
  @Column('uuid', { nullable: true }) run!: string | null;
  @Column('uuid', { nullable: true }) flowRun!: string | null;
  @Column('uuid', { nullable: true }) undoneBy!: string | null;
}

@OutsideHistory()
@Entity('change_entries')
export class ChangeEntryEntity {
  @PrimaryColumn('uuid') changeId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') tableName!: string;
  @Column('jsonb') rowKey!: object;
  @Column('jsonb', { nullable: true }) before!: object | null;
  @Column('jsonb', { nullable: true }) after!: object | null;
  @Column('jsonb', { nullable: true }) patches!: object | null;
}

@OutsideHistory()
@Entity('undos')
export class UndoEntity {
  @PrimaryColumn('uuid') id!: string;
  /** The `undoneBy` that the changes had before this undo, by their ids. */
  @Column('jsonb') overwritten!: Record<string, string | null>;
}
