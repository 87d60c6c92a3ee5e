import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../../platform/index.js';

@OutsideHistory()
@Entity('orchestrations')
export class MachineEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') definition!: object;
}
