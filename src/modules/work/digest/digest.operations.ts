import { NoInput, operation } from '../../../core/index.js';
import { READ_WORK } from '../permissions.js';
import { Digest, DigestInput, Visit } from './digest.dto.js';
import { DigestService } from './digest.service.js';

export const getDigest = operation({
  name: 'digest',
  summary: "Read what needs you, what shipped and on what proof, and each assistant's work",
  route: 'GET /digest',
  permission: READ_WORK,
  input: DigestInput,
  output: Digest,
  service: DigestService,
  run: (digests, context, { since }) => digests.read(context, since),
});

export const recordVisit = operation({
  name: 'recordVisit',
  summary: 'As a person, say that you are here. Half an hour without this call ends a visit, for `last_visit`',
  route: 'POST /visits',
  permission: { ...READ_WORK, reach: 'full' },
  input: NoInput,
  output: Visit,
  service: DigestService,
  run: (digests, context) => digests.recordVisit(context),
});
