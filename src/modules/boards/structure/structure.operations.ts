import { operation } from '../../../core/index.js';
import { WRITE_MAP } from '../permissions.js';
import { Arranger } from './arranger.js';
import { ArrangeBoardInput, Arrangement } from './structure.dto.js';

export const arrangeBoard = operation({
  name: 'arrangeBoard',
  summary: 'Lay a map out again, optionally putting siblings in a new order first',
  route: 'POST /boards/{id}/arrangement',
  permission: WRITE_MAP,
  input: ArrangeBoardInput,
  output: Arrangement,
  service: Arranger,
  run: (arranger, context, input) => arranger.arrange(context, input),
});
