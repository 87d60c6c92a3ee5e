import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('users')
export class UserEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') email!: string;
  @Column('boolean') isOperator!: boolean;
  @TimeColumn() createdAt!: string;
  @Column('uuid') salt!: string;
}

@OutsideHistory()
@Entity('members')
export class MemberEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  /** Kept for each workspace, so that one workspace's admin cannot name a person in another. */
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @TimeColumn() createdAt!: string;
}
