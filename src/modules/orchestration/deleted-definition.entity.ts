import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../platform/index.js';

/** The version at which a flow or an orchestration was last deleted. One that returns counts on from it. */
@OutsideHistory()
@Entity('deleted_definitions')
export class DeletedDefinitionEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') item!: string;
  @Column('integer') version!: number;
}
