import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../../platform/index.js';

@OutsideHistory()
@Entity('card_keys')
export class CardKeyEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('text') key!: string;
  @Column('text', { array: true }) formerKeys!: string[];
}

/** It is outside history so that nothing winds it back, which would issue a number twice. */
@OutsideHistory()
@Entity('card_numbers')
export class CardNumberEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('integer') lastNumber!: number;
}
