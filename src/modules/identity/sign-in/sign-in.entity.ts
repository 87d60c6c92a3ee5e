import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('passwords')
export class PasswordEntity {
  @PrimaryColumn('uuid') userId!: string;
  @Column('uuid', { nullable: true }) workspaceId!: string | null;
  @Column('text') hash!: string;
}

@OutsideHistory()
@Entity('invitations')
export class InvitationEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @Column('text') tokenHash!: string;
  @Column('boolean') bound!: boolean;
  @TimeColumn() expiresAt!: string;
}
