import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../core/index.js';
import { ItemSource, type ItemEvent, type KnownItem } from '../items/index.js';
import { describeNodes } from './graph/lookups.repository.js';
import { KNOWLEDGE_SUBJECT } from './knowledge-base.events.js';
import { keyOf, MAIN, parseKey } from './names.js';
import { READ_KNOWLEDGE } from './permissions.js';

/** A node is the item that its key names, as main has it, or else as an open branch does. */
@Injectable()
@Extends(ItemSource)
export class NodeItems implements ItemSource {
  readonly kind = 'node';
  readonly permission = READ_KNOWLEDGE;
  readonly describe = describeNodes;

  recognises(name: string): boolean {
    return name.includes('/') && !/^cards\//i.test(name);
  }

  async refOf(_context: Context, name: string): Promise<string> {
    return keyOf(parseKey(name, 'item'));
  }

  eventAbout({ ref, branch = MAIN }: KnownItem): ItemEvent {
    return { subject: KNOWLEDGE_SUBJECT, data: { branch, keys: [ref] } };
  }
}
