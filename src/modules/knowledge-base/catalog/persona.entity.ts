import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kb_personas')
export class PersonaEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text') description!: string;
  @Column('integer') position!: number;
}
