import { operation } from '../../../core/index.js';
import {
  ItemLink,
  ItemLinkInput,
  ItemLinks,
  LinkedItemPage,
  ListLinksInput,
  UnlinkItemsInput,
} from '../../items/index.js';
import { READ_WORK, WRITE_WORK } from '../permissions.js';
import { PromoteBlockInput, Promotion } from './links.dto.js';
import { LinksService } from './links.service.js';
import { PromotionService } from './promotion.service.js';

export const listLinks = operation({
  name: 'itemLinks',
  summary: 'List what a block, card or node is linked to, as far as you may see it',
  route: 'GET /links',
  permission: READ_WORK,
  input: ListLinksInput,
  output: LinkedItemPage,
  service: ItemLinks,
  run: (links, context, input) => links.list(context, input),
});

export const linkItems = operation({
  name: 'linkItems',
  summary: 'Link any two of blocks, cards and nodes; "blocks" makes one card wait for another',
  route: 'POST /links',
  creates: true,
  permission: WRITE_WORK,
  input: ItemLinkInput,
  output: ItemLink,
  service: LinksService,
  run: (links, context, input) => links.link(context, input),
});

export const unlinkItems = operation({
  name: 'unlinkItems',
  summary: 'Remove a link between two items',
  route: 'DELETE /links',
  permission: WRITE_WORK,
  input: UnlinkItemsInput,
  output: ItemLink,
  service: LinksService,
  run: (links, context, input) => links.unlink(context, input),
});

export const promoteBlock = operation({
  name: 'promoteBlock',
  summary: 'Turn a block, or each of its children, into a linked card',
  route: 'POST /blocks/{id}/slices',
  creates: true,
  permission: WRITE_WORK,
  input: PromoteBlockInput,
  output: Promotion,
  service: PromotionService,
  run: (promotions, context, input) => promotions.promote(context, input),
});
