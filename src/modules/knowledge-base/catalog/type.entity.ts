import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Category, Form, TypeField, WorkState } from './types.dto.js';

@Entity('kb_types')
export class TypeEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text') description!: string;
  @Column('text') form!: Form;
  @Column('text') category!: Category;
  @Column('text', { nullable: true }) persona!: string | null;
  @Column('text', { nullable: true }) parentType!: string | null;
  @Column('jsonb') fields!: TypeField[];
  @Column('text', { nullable: true }) template!: string | null;
  @Column('jsonb') states!: WorkState[];
}
