import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { StoredFlow } from './flows.dto.js';

@Entity('flows')
export class FlowEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') definition!: StoredFlow;
  @Column('integer') version!: number;
  @TimeColumn() updatedAt!: string;
}
