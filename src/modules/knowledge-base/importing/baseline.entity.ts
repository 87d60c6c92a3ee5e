import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kb_imports')
export class BaselineEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') item!: string;
  @Column('jsonb') imported!: object;
}
