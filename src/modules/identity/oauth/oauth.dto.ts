import {
  boolean,
  choice,
  decode,
  Field,
  fieldsOf,
  id,
  line,
  list,
  Optional,
  Refusal,
  Restricting,
  text,
} from '../../../core/index.js';
import type { RawInput, Shape, ValueOf } from '../../../core/index.js';
import { OAuthError } from './oauth-error.js';

export const AUTH_METHOD = choice('ClientAuthMethod', ['none', 'client_secret_post', 'client_secret_basic']);
const ADDRESS = line(2000);

export class ClientDescription {
  @Field(list(ADDRESS, { min: 1, max: 20 })) redirect_uris!: string[];
  @Optional(line(1000)) client_name?: string;
}

export class Registration extends ClientDescription {
  @Optional(AUTH_METHOD) token_endpoint_auth_method: ValueOf<typeof AUTH_METHOD> = 'none';
}

/** These must be right before anything, even an error, may be sent to the client. */
export class ReturnAddress {
  @Field(line(600)) client_id!: string;
  @Optional(ADDRESS) redirect_uri?: string;
  @Optional(text({ max: 4000 })) state?: string;
}

export class CodeRequest {
  @Field(choice('ResponseType', ['code'])) response_type!: string;
  @Field(line(43, { pattern: { regex: /^[\w-]{43}$/, expected: 'a SHA-256 in base64url' } })) code_challenge!: string;
  @Field(choice('ChallengeMethod', ['S256'])) code_challenge_method!: string;
  @Optional(ADDRESS) resource?: string;
}

/** OAuth has servers ignore what they do not know, where the rest of the API refuses it. */
export function decodeKnown<T extends object>(shape: Shape<T>, sent: unknown, error: string): T {
  const known = fieldsOf(shape).map(({ name }) => [name, (sent as RawInput | null)?.[name]]);
  try {
    return decode(shape, Object.fromEntries(known));
  } catch (refusal) {
    throw refusal instanceof Refusal ? new OAuthError(error, refusal.message) : refusal;
  }
}

export class ConsentRequestInput {
  @Field(id('consentRequest', 'text'), "From the consent page's address") id!: string;
}

export class ConsentRequest {
  @Field(line(100), 'What the client calls itself, which nobody has checked') clientName!: string;
  @Optional(line(255), 'The host that vouches for that name, if the client has a metadata document') publisher!:
    | string
    | null;
  @Field(ADDRESS) redirectUri!: string;
}

export class ConsentInput extends ConsentRequestInput {
  @Field(boolean) allow!: boolean;
  @Restricting(boolean) readOnly = false;
  @Restricting(id('board'), 'Narrow the connection to this map') boardId?: string;
}

export class ConsentAnswer {
  @Optional(text(), 'Where to send the browser; null when an Idempotency-Key repeats the call') returnTo!:
    | string
    | null;
}
