import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

/**
 * The table has no primary key: it is unique on the person and the workspace, which may be null. TypeORM needs one, so
 * `userId` is marked. Only insert, and delete by a condition: `find` would merge a person's rows, and writes by key hit all.
 */
@OutsideHistory()
@Entity('passwords')
export class PasswordEntity {
  @PrimaryColumn('uuid') userId!: string;
  /** A password opens the one workspace whose admin invited the person, or with null all that have none of their own. */
  @Column('uuid', { nullable: true }) workspaceId!: string | null;
  @Column('text') hash!: string;
}

@OutsideHistory()
@Entity('invitations')
export class InvitationEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @Column('text') tokenHash!: string;
  /** It is true if the password will open this workspace only. */
  @Column('boolean') bound!: boolean;
  @Column('uuid', { nullable: true }) issuedBy!: string | null;
  @TimeColumn() expiresAt!: string;
}
