import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kb_sources')
export class SourceEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
}
