import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';

@Entity('kb_moves')
export class MoveEntity {
  @PrimaryColumn('bigint') id!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') key!: string;
  @Column('text') fromState!: string;
  @Column('text') toState!: string;
  @Column('uuid') userId!: string;
  @Column('boolean') byAssistant!: boolean;
  @Column('text', { nullable: true }) run!: string | null;
  @TimeColumn() at!: string;
}
