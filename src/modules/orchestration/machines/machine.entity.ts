import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../../platform/index.js';
import type { Machine } from './machines.dto.js';

@OutsideHistory()
@Entity('orchestrations')
export class MachineEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') definition!: Machine;
}
