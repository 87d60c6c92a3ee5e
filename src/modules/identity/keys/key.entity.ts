import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { KeyKind, Toolset } from '../../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('keys')
export class KeyEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('text') secretHash!: string;
  @Column('text') name!: string;
  @Column('text') kind!: KeyKind;
  @Column('uuid') userId!: string;
  @Column('uuid') workspaceId!: string;
  @Column('boolean') bound!: boolean;
  @Column('boolean') readOnly!: boolean;
  @Column('text', { array: true, nullable: true }) toolsets!: Toolset[] | null;
  /** The map and the branch are not foreign keys: when they are deleted, the key must reach nothing, not everything. */
  @Column('uuid', { nullable: true }) boardId!: string | null;
  @Column('uuid', { nullable: true }) branchId!: string | null;
  @Column('uuid') createdBy!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) lastUsedAt!: string | null;
  @TimeColumn({ nullable: true }) revokedAt!: string | null;
  /** Only a session has this. A session is a full key that expires. */
  @TimeColumn({ nullable: true }) sessionUntil!: string | null;
  /** A session, or a key that its person made with one, directly or not. It ends when the password is replaced. */
  @Column('boolean') underPassword!: boolean;
  /** For a session, the workspaces that have a password of their own, which is the one that it was opened with. */
  @Column('uuid', { array: true, nullable: true }) alsoReaches!: string[] | null;
  /** Only an OAuth connection has this. Nobody has the secret of such a key; its tokens are used instead. */
  @Column('text', { nullable: true }) clientId!: string | null;
}
