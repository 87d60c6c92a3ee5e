import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory } from '../../../platform/index.js';

/**
 * How a branch stood when a person last finished its work item. A trigger removes it when the branch's status or work
 * item changes. It is outside history, so that no undo can bring one back.
 */
@OutsideHistory()
@Entity('kb_approvals')
export class ApprovalEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') branch!: string;
  @Column('text') fingerprint!: string;
}
