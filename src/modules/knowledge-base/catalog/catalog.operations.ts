import { NoInput, operation } from '../../../core/index.js';
import { ADMINISTER_KNOWLEDGE, READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import { Persona, PersonaIdInput, PersonaList, SavePersonaInput } from './personas.dto.js';
import { PersonasService } from './personas.service.js';
import { ClearedSource, Source, SourceInput, SourceList } from './sources.dto.js';
import { SourcesService } from './sources.service.js';
import { CountedType, DeleteTypeInput, NamedInput, SaveTypeInput, TypeIdInput, TypeList } from './types.dto.js';
import { TypesService } from './types.service.js';

export const listTypes = operation({
  name: 'nodeTypes',
  summary: 'List the node types, with how many nodes use each',
  route: 'GET /knowledge/types',
  permission: READ_KNOWLEDGE,
  input: NoInput,
  output: TypeList,
  service: TypesService,
  run: (types, context) => types.list(context),
});

export const getType = operation({
  name: 'nodeType',
  summary: 'Read a node type',
  route: 'GET /knowledge/types/{id}',
  permission: READ_KNOWLEDGE,
  input: TypeIdInput,
  output: CountedType,
  service: TypesService,
  run: (types, context, { id }) => types.get(context, id),
});

export const saveType = operation({
  name: 'saveNodeType',
  summary: 'Add a node type, or change the parts of one that are sent',
  route: 'POST /knowledge/types',
  permission: WRITE_KNOWLEDGE,
  input: SaveTypeInput,
  output: CountedType,
  service: TypesService,
  run: (types, context, input) => types.save(context, input),
});

export const deleteType = operation({
  name: 'deleteNodeType',
  summary: 'Delete a node type that no node uses',
  route: 'DELETE /knowledge/types/{id}',
  permission: WRITE_KNOWLEDGE,
  input: DeleteTypeInput,
  output: CountedType,
  service: TypesService,
  run: (types, context, input) => types.delete(context, input),
});

export const listPersonas = operation({
  name: 'personas',
  summary: 'List the personas, in order',
  route: 'GET /knowledge/personas',
  permission: READ_KNOWLEDGE,
  input: NoInput,
  output: PersonaList,
  service: PersonasService,
  run: (personas, context) => personas.list(context),
});

export const savePersona = operation({
  name: 'savePersona',
  summary: 'Add, change or reorder a persona',
  route: 'POST /knowledge/personas',
  permission: WRITE_KNOWLEDGE,
  input: SavePersonaInput,
  output: Persona,
  service: PersonasService,
  run: (personas, context, input) => personas.save(context, input),
});

export const deletePersona = operation({
  name: 'deletePersona',
  summary: 'Delete a persona',
  route: 'DELETE /knowledge/personas/{id}',
  permission: WRITE_KNOWLEDGE,
  input: PersonaIdInput,
  output: Persona,
  service: PersonasService,
  run: (personas, context, { id }) => personas.delete(context, id),
});

export const listSources = operation({
  name: 'sources',
  summary: 'List the sources that nodes may come from',
  route: 'GET /knowledge/sources',
  permission: READ_KNOWLEDGE,
  input: NoInput,
  output: SourceList,
  service: SourcesService,
  run: (sources, context) => sources.list(context),
});

export const saveSource = operation({
  name: 'saveSource',
  summary: 'Add or rename a source',
  route: 'POST /knowledge/sources',
  permission: WRITE_KNOWLEDGE,
  input: NamedInput,
  output: Source,
  service: SourcesService,
  run: (sources, context, input) => sources.save(context, input),
});

export const clearSource = operation({
  name: 'clearSource',
  summary: 'Delete all of the nodes that came from one source',
  route: 'DELETE /knowledge/sources/{source}/nodes',
  permission: ADMINISTER_KNOWLEDGE,
  input: SourceInput,
  output: ClearedSource,
  service: SourcesService,
  run: (sources, context, { source }) => sources.clear(context, source),
});
