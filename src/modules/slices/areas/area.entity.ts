import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';

@Entity('areas')
export class AreaEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') name!: string;
  @Column('text') foldedName!: string;
  @Column('text') slug!: string;
  @Column('text') description!: string;
  @Column('text') rank!: string;
  @Column('boolean') archived!: boolean;
  @TimeColumn() createdAt!: string;
}
