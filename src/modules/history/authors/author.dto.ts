import { boolean, Field, id, Optional, shape, text } from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';

/** Who did something: a person, and the key that they acted through. `bylineOf` words it. */
export class Author {
  @Field(USER_ID) userId!: string;
  @Field(text(), 'Their name in the workspace, or their email if they have left') name!: string;
  @Field(text()) email!: string;
  @Optional(id('key'), 'Null where an old record does not say') keyId!: string | null;
  @Optional(text(), 'Also of a key that has been revoked') keyName!: string | null;
  @Field(boolean, "Whether the key is an assistant's or an integration's") byAssistant!: boolean;
}

export const AUTHOR = shape(() => Author);
