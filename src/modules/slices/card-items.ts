import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../core/index.js';
import { ItemSource, type ItemEvent, type KnownItem } from '../items/index.js';
import { findAsItems, findSummaries } from './cards/slices.repository.js';
import type { SliceBase } from './cards/slices.dto.js';
import { READ_CARDS } from './permissions.js';
import { findByOldKey } from './refs/old-keys.repository.js';
import { parseSliceName } from './refs/refs.js';

const AS_WORK_ITEM = /^cards\/slice\//i;

/** A card is the item that its ref names. Links keep its id, so they outlive a change of the card key. */
@Injectable()
@Extends(ItemSource)
export class CardItems implements ItemSource {
  readonly kind = 'slice';
  readonly permission = READ_CARDS;
  readonly describe = findAsItems;

  recognises(name: string): boolean {
    return parseSliceName(name.replace(AS_WORK_ITEM, '')) !== undefined;
  }

  async refOf(context: Context, name: string): Promise<string | undefined> {
    const [card] = await findSummaries(context, [name.replace(AS_WORK_ITEM, '')]);
    const known = card ? [card] : await findByOldKey(context, name);
    return known.length === 1 ? String(known[0]!.id) : undefined;
  }

  eventAbout({ ref, item }: KnownItem): ItemEvent {
    return { subject: `slice:${ref}`, data: { id: Number(ref), ref: item } };
  }
}

export function cardAsItem({ id, ref, title }: SliceBase): KnownItem {
  return { kind: 'slice', ref: String(id), item: ref, title };
}
