import { operation } from '../../../core/index.js';
import { SliceNameInput, SliceSummary } from '../cards/slices.dto.js';
import { READ_CARDS, REPORT_CHECKS } from '../permissions.js';
import { ChecksService } from './checks.service.js';
import { ProofReader } from './proof-reader.js';
import {
  ListVerificationsInput,
  ReportCheckInput,
  ReportedCheck,
  ShipObstacleList,
  SliceCheckList,
  SliceVerificationPage,
  WithdrawCheckInput,
} from './proof.dto.js';

export const listVerifications = operation({
  name: 'sliceVerifications',
  summary: "List the records of a card's evidence, oldest first",
  route: 'GET /slices/{id}/verifications',
  permission: READ_CARDS,
  input: ListVerificationsInput,
  output: SliceVerificationPage,
  service: ProofReader,
  run: (proof, context, input) => proof.verifications(context, input),
});

export const listChecks = operation({
  name: 'sliceChecks',
  summary: "List a card's checks: for each name, the report that stands",
  route: 'GET /slices/{id}/checks',
  permission: READ_CARDS,
  input: SliceNameInput,
  output: SliceCheckList,
  service: ProofReader,
  run: (proof, context, { id }) => proof.checks(context, id),
});

export const listShipObstacles = operation({
  name: 'shipObstacles',
  summary: 'List why you could not ship a card now',
  route: 'GET /slices/{id}/ship-obstacles',
  permission: READ_CARDS,
  input: SliceNameInput,
  output: ShipObstacleList,
  service: ProofReader,
  run: (proof, context, { id }) => proof.obstacles(context, id),
});

export const reportCheck = operation({
  name: 'reportCheck',
  summary: 'Report that a check of a card passed, failed or is pending',
  route: 'POST /slices/{id}/checks',
  creates: true,
  permission: REPORT_CHECKS,
  input: ReportCheckInput,
  output: ReportedCheck,
  service: ChecksService,
  run: (checks, context, input) => checks.report(context, input),
});

export const withdrawCheck = operation({
  name: 'withdrawCheck',
  summary: 'Take a check off a card, as its reporter or as a person',
  route: 'DELETE /slices/{id}/checks/{name}',
  permission: REPORT_CHECKS,
  input: WithdrawCheckInput,
  output: SliceSummary,
  service: ChecksService,
  run: (checks, context, input) => checks.withdraw(context, input),
});
