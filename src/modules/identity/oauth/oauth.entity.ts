import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('oauth_clients')
export class OAuthClientEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text', { array: true }) redirectUris!: string[];
  @Column('text', { nullable: true }) secretHash!: string | null;
  @TimeColumn() savedAt!: string;
}

@OutsideHistory()
@Entity('oauth_requests')
export class OAuthRequestEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') clientId!: string;
  @Column('text') issuer!: string;
  @Column('text') redirectUri!: string;
  @Column('text') codeChallenge!: string;
  @Column('text', { nullable: true }) state!: string | null;
  @TimeColumn() expiresAt!: string;
}

@OutsideHistory()
@Entity('oauth_tokens')
export class OAuthTokenEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text') kind!: string;
  @Column('uuid') keyId!: string;
  @TimeColumn() expiresAt!: string;
  @Column('text', { nullable: true }) redirectUri!: string | null;
  @Column('text', { nullable: true }) codeChallenge!: string | null;
  @TimeColumn({ nullable: true }) retiresAt!: string | null;
}
