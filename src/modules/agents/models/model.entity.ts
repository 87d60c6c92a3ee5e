import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { Provider } from './models.dto.js';

/**
 * The table has no primary key: it is unique on the workspace, the person and the key, which may be null. TypeORM needs one,
 * so the first two are marked. Always name `keyId` too, and read by SQL, since `find` would merge a person's rows.
 */
@OutsideHistory()
@Entity('model_choices')
export class ModelChoiceEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  /** With null, the choice is for all of the person's keys in the workspace. */
  @Column('uuid', { nullable: true }) keyId!: string | null;
  @Column('text') provider!: Provider;
  @Column('text') model!: string;
  @Column('text', { nullable: true }) url!: string | null;
  @Column('text', { nullable: true }) sealedSecret!: string | null;
  @TimeColumn() updatedAt!: string;
}

@OutsideHistory()
@Entity('model_usage')
export class ModelUsageEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  /** It is `YYYY-MM`, in UTC. */
  @PrimaryColumn('text') month!: string;
  @Column('bigint') tokens!: number;
}
