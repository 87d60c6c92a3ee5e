import { operation } from '../../../core/index.js';
import { READ_GUIDANCE } from '../permissions.js';
import { AskUserInput, Questionnaire } from './questions.dto.js';
import { QuestionsService } from './questions.service.js';

export const askUser = operation({
  name: 'questionnaire',
  summary: 'Word questions as a numbered list to put to a person; nothing is stored or sent',
  route: 'GET /questionnaire',
  permission: READ_GUIDANCE,
  input: AskUserInput,
  output: Questionnaire,
  service: QuestionsService,
  run: (service, _context, { questions }) => service.compose(questions),
});
