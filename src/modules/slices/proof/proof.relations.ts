import { DEFAULT_PAGE_SIZE, list, relation, shape, type Relation } from '../../../core/index.js';
import { shipObstacles } from '../cards/gates.js';
import { SliceBase } from '../cards/slices.dto.js';
import { READ_CARDS } from '../permissions.js';
import { ProofReader } from './proof-reader.js';
import { ShipObstacle, SliceCheck, SliceVerification } from './proof.dto.js';

const OF_A_CARD = { on: SliceBase, permission: READ_CARDS, service: ProofReader };

export const PROOF_RELATIONS: Relation[] = [
  relation({
    ...OF_A_CARD,
    name: 'verifications',
    summary: `Its latest ${DEFAULT_PAGE_SIZE} records of evidence, oldest first; sliceVerifications pages through them all`,
    type: list(shape(() => SliceVerification)),
    portion: 10,
    load: (proof, context, cards) => proof.verificationsOf(context, cards),
  }),
  relation({
    ...OF_A_CARD,
    name: 'checks',
    summary: 'For each name, the report that stands',
    type: list(shape(() => SliceCheck)),
    load: (proof, context, cards) => proof.checksOf(context, cards),
  }),
  relation({
    ...OF_A_CARD,
    name: 'shipObstacles',
    summary: 'Why you could not ship it now',
    type: list(shape(() => ShipObstacle)),
    load: async (_proof, { actor }, cards) => cards.map((card) => shipObstacles(card, actor)),
  }),
];
