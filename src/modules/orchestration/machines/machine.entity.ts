import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { Machine } from './machines.dto.js';

@Entity('orchestrations')
export class MachineEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') definition!: Machine;
  @Column('integer') version!: number;
  @TimeColumn() updatedAt!: string;
}
