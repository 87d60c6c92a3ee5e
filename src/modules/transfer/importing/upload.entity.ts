import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('uploads')
export class UploadEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') userId!: string;
  @Column('text') name!: string;
  @Column('boolean') isFolder!: boolean;
  /** The bytes that were announced. For a folder, it is the total of its files. */
  @Column('integer') size!: number;
  @TimeColumn() createdAt!: string;
}

@OutsideHistory()
@Entity('upload_parts')
export class UploadPartEntity {
  @PrimaryColumn('uuid') uploadId!: string;
  /** It is empty unless the upload is a folder. */
  @PrimaryColumn('text') path!: string;
  @PrimaryColumn('integer') start!: number;
  @Column('bytea') bytes!: Buffer;
}
