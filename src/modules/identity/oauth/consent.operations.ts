import { operation } from '../../../core/index.js';
import { PERSON } from '../permissions.js';
import { ConsentService } from './consent.service.js';
import { ConsentAnswer, ConsentInput, ConsentRequest, ConsentRequestInput } from './oauth.dto.js';

export const getConsentRequest = operation({
  name: 'consentRequest',
  summary: 'Read which client is asking to connect by OAuth',
  route: 'GET /consents/{id}',
  permission: PERSON,
  input: ConsentRequestInput,
  output: ConsentRequest,
  service: ConsentService,
  run: (consents, context, { id }) => consents.describe(context, id),
});

export const answerConsent = operation({
  name: 'answerConsent',
  summary: 'Let a client connect to this workspace as your assistant, or deny it',
  route: 'POST /consents/{id}',
  permission: PERSON,
  input: ConsentInput,
  output: ConsentAnswer,
  service: ConsentService,
  run: (consents, context, input) => consents.answer(context, input),
  replay: () => ({ returnTo: null }),
});
