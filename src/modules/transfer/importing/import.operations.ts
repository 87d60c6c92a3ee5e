import { longOperation, NoInput, operation, type Permission } from '../../../core/index.js';
import { Formats } from './formats.js';
import {
  BeginUploadInput,
  ImportInput,
  ImportReport,
  TransferFormats,
  Upload,
  UploadPartsInput,
} from './import.dto.js';
import { ImportService } from './import.service.js';
import { UploadsService } from './uploads.service.js';

/** `ImportService` checks the toolset later, once the file's format shows what it writes. */
const IMPORT: Permission = { role: 'editor', reach: 'workspace', toolset: 'any' };

export const listFormats = operation({
  name: 'importFormats',
  summary: 'List the formats that can be imported, with their size limits',
  route: 'GET /imports/formats',
  permission: { ...IMPORT, role: 'viewer' },
  input: NoInput,
  output: TransferFormats,
  service: Formats,
  run: async (formats) => formats.list(),
});

export const beginUpload = operation({
  name: 'beginUpload',
  summary: 'Announce a file or folder that is too large for one request',
  route: 'POST /uploads',
  creates: true,
  permission: IMPORT,
  input: BeginUploadInput,
  output: Upload,
  service: UploadsService,
  run: (uploads, context, input) => uploads.begin(context, input),
});

export const uploadParts = operation({
  name: 'uploadParts',
  summary: "Send some of an upload's bytes; a part that is sent again replaces itself",
  route: 'POST /uploads/{id}/parts',
  permission: IMPORT,
  input: UploadPartsInput,
  output: Upload,
  service: UploadsService,
  run: (uploads, context, input) => uploads.receive(context, input),
});

export const importFile = longOperation({
  name: 'importFile',
  summary: 'Import a file or folder, whole or not at all, as one change',
  route: 'POST /imports',
  permission: IMPORT,
  input: ImportInput,
  output: ImportReport,
  service: ImportService,
  runInSteps: (imports, steps, input) => imports.run(steps, input),
});
