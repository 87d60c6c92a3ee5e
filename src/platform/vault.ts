import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../core/index.js';
import { Settings } from './config/settings.js';

const CIPHER = 'aes-256-gcm';

/** Encrypts the secrets that the server must use again, so that a copy of the database does not give them away. */
@Injectable()
export class Vault {
  private key?: Buffer;

  constructor(private readonly settings: Settings) {}

  seal(secret: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.keyOf(), nonce);
    const encrypted = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
    return [nonce, cipher.getAuthTag(), encrypted].map((part) => part.toString('base64url')).join('.');
  }

  /** `what` names the secret in the refusal, such as "Your provider key". */
  open(sealed: string, what: string): string {
    const [nonce, tag, encrypted] = sealed.split('.').map((part) => Buffer.from(part, 'base64url')) as [
      Buffer,
      Buffer,
      Buffer,
    ];
    const decipher = createDecipheriv(CIPHER, this.keyOf(), nonce).setAuthTag(tag);
    try {
      return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString();
    } catch {
      throw new Refusal(
        'unavailable',
        `${what} was stored under another THROUGHLINE_SECRET. Set that value again, or enter the secret anew.`,
      );
    }
  }

  canOpen(sealed: string): boolean {
    try {
      return this.open(sealed, 'It') !== undefined;
    } catch {
      return false;
    }
  }

  private keyOf(): Buffer {
    this.key ??= createHash('sha256')
      .update(this.settings.secret ?? this.secretOnDisk())
      .digest();
    return this.key;
  }

  private secretOnDisk(): string {
    const file = join(this.settings.dataDirectory, 'secret');
    if (!existsSync(file)) {
      mkdirSync(this.settings.dataDirectory, { recursive: true });
      writeFileSync(file, randomBytes(32).toString('base64url'), { mode: 0o600, flag: 'wx', flush: true });
    }
    return readFileSync(file, 'utf8').trim();
  }
}
