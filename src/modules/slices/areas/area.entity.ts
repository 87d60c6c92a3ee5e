import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';

@Entity('areas')
export class AreaEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') name!: string;
  /** The name as `foldName` gives it, which is unique in the workspace. */
  @Column('text') foldedName!: string;
  @Column('text') slug!: string;
  @Column('text') description!: string;
  @Column('text') rank!: string;
  @Column('boolean') archived!: boolean;
  @TimeColumn() createdAt!: string;
}
