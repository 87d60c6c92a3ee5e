import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('users')
export class UserEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') email!: string;
  /** The operator is the first admin, who runs the server. */
  @Column('boolean') isOperator!: boolean;
  @TimeColumn() createdAt!: string;
  /** All of a person's passwords share it, so that a sign-in costs one hash however many they have. */
  @Column('uuid') salt!: string;
}

@OutsideHistory()
@Entity('members')
export class MemberEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  /** Each workspace keeps its own, so that one workspace's admin cannot name a person in another. */
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @TimeColumn() createdAt!: string;
}
