import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('keys')
export class KeyEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('text') secretHash!: string;
  @Column('text') name!: string;
  @Column('text') kind!: string;
  @Column('uuid') userId!: string;
  @Column('uuid') workspaceId!: string;
  @Column('boolean') bound!: boolean;
  @Column('boolean') readOnly!: boolean;
  @Column('text', { array: true, nullable: true }) toolsets!: string[] | null;
  @Column('uuid', { nullable: true }) boardId!: string | null;
  @Column('uuid', { nullable: true }) branchId!: string | null;
  @Column('uuid') createdBy!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) lastUsedAt!: string | null;
  @TimeColumn({ nullable: true }) revokedAt!: string | null;
  @TimeColumn({ nullable: true }) sessionUntil!: string | null;
  @Column('uuid', { array: true, nullable: true }) alsoReaches!: string[] | null;
  @Column('text', { nullable: true }) clientId!: string | null;
}
