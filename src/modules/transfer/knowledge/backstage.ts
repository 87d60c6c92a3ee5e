// A Backstage catalog: one entity in each YAML document.
import { stringify } from 'yaml';
import { head, isEmpty, quote } from '../../../core/index.js';
import { fenced, isLink, slug, type NodeName, type Piece } from '../../knowledge-base/index.js';
import { fault, type Source } from '../importing/source.js';
import type { Tally } from '../importing/tally.js';
import { bullets, markdown, section, type Gathering } from './gathering.js';
import { isMapping, listOf, textOf, textsOf, withKeys, type Mapping } from './values.js';
import { readYaml } from './yaml-text.js';

const SOURCE = 'backstage';
const DEFAULT_NAMESPACE = 'default';

/** By key of `spec`: the relation, the kind of a reference that names none, and whether the link points back. */
const RELATIONS: Record<string, [relation: string, kind: string, reversed?: boolean]> = {
  owner: ['owned-by', 'group'],
  system: ['part-of', 'system'],
  domain: ['part-of', 'domain'],
  subcomponentOf: ['part-of', 'component'],
  subdomainOf: ['part-of', 'domain'],
  providesApis: ['provides', 'api'],
  apiProvidedBy: ['provides', 'component', true],
  consumesApis: ['consumes', 'api'],
  apiConsumedBy: ['consumes', 'component', true],
  dependsOn: ['depends-on', 'component'],
  dependencyOf: ['depends-on', 'component', true],
  memberOf: ['member-of', 'group'],
  members: ['member-of', 'user', true],
  parent: ['child-of', 'group'],
  children: ['child-of', 'group', true],
};

interface Entity {
  line: number;
  kind: string;
  namespace: string;
  name: NodeName;
  metadata: Mapping;
  spec: Mapping;
  rest: Mapping;
}

export async function read(source: Source, tally: Tally, into: Gathering): Promise<void> {
  const kinds = new Map<string, string>();
  for (const { line, value, problem } of readYaml((await source.text()).replaceAll(/\r\n?/g, '\n'))) {
    if (problem) throw fault(line, `It is not valid YAML: ${problem}.`);
    for (const document of listOf(value)) {
      const entity = entityFrom(document, line);
      if (!entity) {
        tally.skip(
          'document',
          line,
          'It is not a Backstage entity, which has a `kind` and an `apiVersion` of its own.',
        );
        continue;
      }
      kinds.set(entity.name.kind, entity.kind);
      define(entity, into, tally);
      relate(entity, into);
    }
  }
  if (kinds.size === 0)
    throw fault(undefined, 'It holds no Backstage entity: a document with `apiVersion`, `kind` and `metadata.name`.');
  into.suggestSource(SOURCE, 'Backstage');
  const fields = { type: 'Type', lifecycle: 'Lifecycle', owner: 'Owner', tags: 'Tags' };
  for (const [id, kind] of kinds) into.suggestType({ id, name: head(kind, 63), form: 'structured', fields });
}

function entityFrom(document: unknown, line: number): Entity | undefined {
  if (!isMapping(document)) return undefined;
  const {
    apiVersion,
    kind: given,
    metadata,
    spec,
    ...rest
  } = withKeys(document, ['apiVersion', 'kind', 'metadata', 'spec']);
  const [version, kind] = [textOf(apiVersion), textOf(given).normalize('NFKC').trim()];
  const isKubernetes = /^(v1|(apps|batch|autoscaling|policy|.*\.k8s\.io)\/.*)$/.test(version);
  if (isKubernetes || (!kind && !version.includes(SOURCE))) return undefined;
  if (!slug(kind)) throw fault(line, 'The entity has no `kind`. Add one, such as Component.');
  const {
    name,
    namespace: space,
    ...more
  } = withKeys(mappingOf(metadata, 'metadata', line), ['name', 'namespace', 'title', 'description']);
  if (!textOf(name).trim()) throw fault(line, 'The entity has no `metadata.name`. Add one.');
  const namespace = textOf(space).trim() || DEFAULT_NAMESPACE;
  return {
    line,
    kind,
    namespace,
    name: nameOf(kind, namespace, textOf(name)),
    metadata: { title: name, ...more },
    spec: withKeys(mappingOf(spec, 'spec', line), ['type', 'lifecycle', ...Object.keys(RELATIONS)]),
    rest,
  };
}

function mappingOf(value: unknown, key: string, line: number): Mapping {
  if (value == null || isMapping(value)) return value ?? {};
  throw fault(line, `\`${key}\` is ${quote(value)}, and must be a mapping. Check the indentation below it.`);
}

/** Backstage compares references without regard to case. */
function nameOf(kind: string, namespace: string, name: string): NodeName {
  const prefix = namespace.toLowerCase() === DEFAULT_NAMESPACE ? '' : `${namespace}/`;
  return { source: SOURCE, kind: slug(kind), id: (prefix + name.trim()).toLowerCase() };
}

function define({ line, name, metadata, spec, rest }: Entity, into: Gathering, tally: Tally): void {
  const { title, description, tags, links, ...otherMetadata } = metadata;
  const { type, lifecycle, owner, definition, ...moreSpec } = spec;
  const otherSpec = Object.fromEntries(Object.entries(moreSpec).filter(([key]) => !Object.hasOwn(RELATIONS, key)));
  const outside = [
    ...targetsOf(spec),
    ...(name.kind === 'location' ? [...listOf(spec.target), ...listOf(spec.targets)] : []),
  ];
  for (const target of outside)
    tally.remark(line, `${quote(textOf(target))} was not fetched. Its address is kept as text.`);

  const others = {
    ...rest,
    ...(!isEmpty(otherMetadata) && { metadata: otherMetadata }),
    ...(!isEmpty(otherSpec) && { spec: otherSpec }),
  };
  const document: Piece[] = [
    ...markdown(textOf(description).trim()),
    ...section('Links', bullets(listOf(links).map(describeLink))),
    ...section('Definition', codeOf(definition)),
    ...section('Catalog details', isEmpty(others) ? '' : codeOf(others)),
  ];
  const uri = listOf(links)
    .map((link) => (isMapping(link) ? link.url : link))
    .find(isLink) as string | undefined;
  const content = { fields: textsOf({ type, lifecycle, owner, tags }), document };
  into.define({ ...name, title: textOf(title), uri: uri && textOf(uri).replaceAll(/\s/g, ''), content, where: line });
}

function describeLink(link: unknown): string {
  if (!isMapping(link)) return textOf(link);
  const { title, url, ...more } = link;
  const notes = Object.entries(textsOf(more)).map(([key, value]) => ` (${key}: ${value})`);
  return [title, url].map(textOf).filter(Boolean).join(': ') + notes.join('');
}

function codeOf(value: unknown): string {
  if (value == null) return '';
  return typeof value === 'string'
    ? fenced(value.trimEnd())
    : fenced(stringify(value, { lineWidth: 0 }).trimEnd(), 'yaml');
}

/** Returns the files that `$text`, `$json`, `$yaml` and the like would bring in. */
function targetsOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /^\$(text|json|yaml|openapi|asyncapi)$/.test(key) ? [item] : targetsOf(item),
  );
}

function relate({ line, name, namespace, spec }: Entity, into: Gathering): void {
  for (const [key, [relation, usualKind, reversed]] of Object.entries(RELATIONS)) {
    // A placeholder such as `$text` stands for something that is not fetched.
    for (const reference of listOf(spec[key]).filter((item) => targetsOf(item).length === 0)) {
      const parts = isMapping(reference) ? textsOf(reference) : REFERENCE.exec(textOf(reference).trim())?.groups;
      const kind = parts?.kind ?? usualKind;
      if (!parts?.name?.trim() || !slug(kind))
        throw fault(
          line,
          `\`spec.${key}\` has ${quote(textOf(reference))}, which is not a reference. Write [kind:][namespace/]name.`,
        );
      into.link(name, relation, nameOf(kind, parts.namespace ?? namespace, parts.name), line, reversed);
    }
  }
}

const REFERENCE = /^(?:(?<kind>[^:/]+):)?(?:(?<namespace>[^:/]+)\/)?(?<name>.+)$/;
