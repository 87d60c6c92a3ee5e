import {
  boolean,
  choice,
  Field,
  id,
  ITEM_KIND,
  line,
  list,
  Optional,
  Page,
  PageInput,
  shape,
  type ItemKind,
} from '../../core/index.js';

export const ITEM = id('item', 'text');
export const AN_ITEM = "A card's ref, block:UUID or a node's key";
export const RELATION = line(100);

export class Item {
  @Field(ITEM, AN_ITEM) item!: string;
  @Field(ITEM_KIND) kind!: ItemKind;
  @Field(line(500)) title!: string;
  @Optional(line(100), "A card's stage") stage?: string;
  @Optional(id('board'), "A block's map") boardId?: string;
  @Optional(id('branch', 'text'), 'For a node that is not on main, a branch that has it') branch?: string;
  @Optional(boolean, 'For a node that the code has outdated') stale?: boolean;
}

export class LinkedItem extends Item {
  @Field(RELATION) relation!: string;
  @Field(choice('ItemLinkDirection', ['out', 'in']), '"out" where the link leads to this item') direction!:
    | 'out'
    | 'in';
}

export const LINKED_ITEMS = list(shape(() => LinkedItem));

export class LinkedItemPage extends Page {
  @Field(LINKED_ITEMS) links!: LinkedItem[];
}

export class ItemLink {
  @Field(ITEM) from!: string;
  @Field(RELATION) relation!: string;
  @Field(ITEM) to!: string;
}

/** How an item's own module names it in events. Only the fields of its kind are there. */
export class ItemEventData {
  @Optional(id('slice', 'integer'), "A card's id") id?: number;
  @Optional(line(100), "A card's ref") ref?: string;
  @Optional(id('board'), "A block's map") boardId?: string;
  @Optional(list(id('block')), 'The one block') blockIds?: string[];
  @Optional(id('branch', 'text'), 'A branch that has the node') branch?: string;
  @Optional(list(id('node', 'text')), 'The one node') keys?: string[];
}

export class ItemLinkInput {
  @Field(ITEM, AN_ITEM) from!: string;
  @Field(ITEM) to!: string;
  @Optional(RELATION, 'Any word; default relates-to') relation?: string;
}

export class UnlinkItemsInput extends ItemLinkInput {
  @Optional(RELATION, 'By default, whichever one link there is') override relation?: string;
}

export class ListLinksInput extends PageInput {
  @Field(ITEM, AN_ITEM) item!: string;
}
