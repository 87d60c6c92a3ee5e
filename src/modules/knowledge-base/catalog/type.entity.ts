import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kb_types')
export class TypeEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text') description!: string;
  @Column('text') form!: string;
  @Column('text') category!: string;
  @Column('text', { nullable: true }) persona!: string | null;
  @Column('text', { nullable: true }) parentType!: string | null;
  @Column('jsonb') fields!: object;
  @Column('text', { nullable: true }) template!: string | null;
  @Column('jsonb') states!: object;
}
