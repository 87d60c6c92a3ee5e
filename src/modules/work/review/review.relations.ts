import { list, relation, shape } from '../../../core/index.js';
import { BranchesService, KbBranch, READ_KNOWLEDGE } from '../../knowledge-base/index.js';
import { SliceBase } from '../../slices/index.js';
import { CARD_PREFIX } from '../card-work/card-item.js';

export const openBranches = relation({
  on: SliceBase,
  name: 'openBranches',
  summary: 'The open branches that it gates, oldest first',
  type: list(shape(() => KbBranch)),
  permission: READ_KNOWLEDGE,
  service: BranchesService,
  load: (branches, context, cards) =>
    branches.openForEach(
      context,
      cards.map(({ ref }) => CARD_PREFIX + ref),
    ),
});
