import { Column, Entity, PrimaryColumn } from 'typeorm';

/** What the last import said of one item, such as `node:KEY` or `type:ID`. What differs from it was edited here. */
@Entity('kb_imports')
export class BaselineEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') item!: string;
  /** This is a node's value, the links that a node declared, or the fingerprint of a source, a persona or a type. */
  @Column('jsonb') imported!: object | string;
}
