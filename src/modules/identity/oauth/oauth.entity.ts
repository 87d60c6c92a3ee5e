import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('oauth_clients')
export class OAuthClientEntity {
  /** A client that registered has a random id. One with a metadata document has its address, and the row is a copy of it. */
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text', { array: true }) redirectUris!: string[];
  @Column('text', { nullable: true }) secretHash!: string | null;
  @TimeColumn() savedAt!: string;
}

/** A request is kept until a person answers it. */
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

/** A used token stays until it expires, so that a second use is noticed. */
@OutsideHistory()
@Entity('oauth_tokens')
export class OAuthTokenEntity {
  /** The id is the token's hash. */
  @PrimaryColumn('text') id!: string;
  @Column('text') kind!: 'code' | 'access' | 'refresh';
  @Column('uuid') keyId!: string;
  @TimeColumn() expiresAt!: string;
  /** Only a code has a redirect address and a challenge. */
  @Column('text', { nullable: true }) redirectUri!: string | null;
  @Column('text', { nullable: true }) codeChallenge!: string | null;
  /** From this moment on, using the code or refresh token counts as a second use. */
  @TimeColumn({ nullable: true }) retiresAt!: string | null;
}
