import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../../platform/index.js';
import type { StoredFlow } from './flows.dto.js';

@OutsideHistory()
@Entity('flows')
export class FlowEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') definition!: StoredFlow;
}
