import { operation } from '../../../core/index.js';
import { READ_GUIDANCE } from '../permissions.js';
import { DocContents, DocIndex, GetDocInput, ListDocsInput } from './docs.dto.js';
import { DocsService } from './docs.service.js';

export const listDocs = operation({
  name: 'docSections',
  summary: 'List the rulebook, the skills in force and the protocol of a running scenario',
  route: 'GET /doc-sections',
  permission: READ_GUIDANCE,
  input: ListDocsInput,
  output: DocIndex,
  service: DocsService,
  run: (docs, context, input) => docs.list(context, input),
});

export const getDoc = operation({
  name: 'doc',
  summary: 'Read one or more of those sections',
  route: 'GET /doc-sections/{section}',
  permission: READ_GUIDANCE,
  input: GetDocInput,
  output: DocContents,
  service: DocsService,
  run: (docs, context, input) => docs.get(context, input),
});
