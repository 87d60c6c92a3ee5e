import { Field, line, list } from '../../../core/index.js';
import { CARD_KEY_PATTERN } from './refs.js';

export const CARD_KEY = line(6, {
  pattern: { regex: CARD_KEY_PATTERN, expected: '2 to 6 letters or digits, starting with a letter' },
});

export class CardKey {
  @Field(CARD_KEY, 'What refs begin with: ACME in ACME-42') key!: string;
  @Field(list(CARD_KEY), 'Refs that begin with these still find their cards') formerKeys!: string[];
}

export class SetCardKeyInput {
  @Field(CARD_KEY, 'Stored in capitals') key!: string;
}
