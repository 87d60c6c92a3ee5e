import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kb_links')
export class LinkEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') slot!: string;
  @PrimaryColumn('text') branch!: string;
  @Column('text') src!: string;
  @Column('text') relation!: string;
  @Column('text') dst!: string;
  @Column('jsonb') details!: object;
  @Column('boolean') deleted!: boolean;
  @Column('text', { nullable: true }) baseSrc!: string | null;
}
