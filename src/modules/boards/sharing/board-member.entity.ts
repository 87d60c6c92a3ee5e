import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('board_members')
export class BoardMemberEntity {
  @PrimaryColumn('uuid') boardId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @Column('text') role!: string;
}
