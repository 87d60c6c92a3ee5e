import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../../core/index.js';
import { storeInCatalog } from '../catalog/catalog-writer.js';
import type { Persona } from '../catalog/personas.dto.js';
import { withPositions } from '../catalog/personas.service.js';
import type { Source } from '../catalog/sources.dto.js';
import { defineType } from '../catalog/type-definition.js';
import type { NodeType } from '../catalog/types.dto.js';
import { kindsInUse } from '../graph/stored-rows.repository.js';
import type { Baselines } from './baselines.js';
import { fingerprint } from './fingerprint.js';
import type { Definition, ImportLog, IncomingKnowledge, IncomingNode } from './incoming.js';

export interface Catalog {
  sources: Source[];
  personas: Persona[];
  types: NodeType[];
}

/** Gives an import the sources, personas and types that it brings or needs. */
export class CatalogImport {
  readonly types: Map<string, NodeType>;
  changedTypes: NodeType[] = [];
  hasWritten = false;

  constructor(
    private readonly context: Context,
    private readonly log: ImportLog,
    private readonly baselines: Baselines,
    readonly before: Catalog,
  ) {
    this.types = byId(before.types);
  }

  async run({ sources, personas, types, nodes }: IncomingKnowledge): Promise<void> {
    const { context } = this;
    const usedKinds = new Set(await kindsInUse(context));
    const isEmpty = (): boolean => usedKinds.size === 0;

    const allSources = [...sources, ...impliedSources(nodes)];
    const changedSources = await this.takeChanged('source', byId(this.before.sources), allSources, isEmpty);
    await storeInCatalog(context, 'source', changedSources);

    const readers = byId(this.before.personas);
    const changedPersonas = await this.takeChanged('persona', readers, personas, isEmpty);
    if (changedPersonas.length > 0) await storeInCatalog(context, 'persona', withPositions([...readers.values()]));

    const allTypes = this.withKnownReferences([...types, ...impliedTypes(nodes)], readers);
    this.changedTypes = await this.takeChanged('type', this.types, allTypes, (id) => !usedKinds.has(id));
    await storeInCatalog(context, 'type', this.changedTypes);
  }

  /** Puts into `present` what is new or may be replaced, and returns those. */
  private async takeChanged<Value extends { id: string }>(
    noun: string,
    present: Map<string, Value>,
    definitions: Definition<Value>[],
    isUnused: (id: string) => boolean,
  ): Promise<Value[]> {
    const { tally } = this.log;
    const changed = new Map<string, Value>();
    await this.baselines.load(
      this.context,
      definitions.map(({ value }) => `${noun}:${value.id}`),
    );
    for (const { value, where, exported, isDefault } of definitions) {
      const [item, current] = [`${noun}:${value.id}`, present.get(value.id)];
      if (current && isDefault) continue;
      const last = this.baselines.get<string>(item);
      this.baselines.set(item, fingerprint(value));
      if (isDeepStrictEqual(current, value)) {
        tally.count(noun, 'unchanged');
      } else if (!current || [last, exported].includes(fingerprint(current)) || (!last && isUnused(value.id))) {
        tally.count(noun, current ? 'updated' : 'created');
        present.set(value.id, value);
        changed.set(value.id, value);
        this.hasWritten = true;
      } else {
        tally.skip(noun, where, `The ${noun} '${value.id}' is defined differently here, and was left alone.`);
      }
    }
    return [...changed.values()];
  }

  private withKnownReferences(types: Definition<NodeType>[], personas: Map<string, Persona>): Definition<NodeType>[] {
    const ids = new Set([...this.types.keys(), ...types.map(({ value }) => value.id)]);
    return types.map(({ value, ...definition }) => {
      const known = (id: string | null, among: { has(id: string): boolean }): string | null => {
        if (id === null || among.has(id)) return id;
        this.log.tally.remark(
          definition.where,
          `The type '${value.id}' refers to '${id}', which is not defined. That was left out.`,
        );
        return null;
      };
      return {
        ...definition,
        value: { ...value, persona: known(value.persona, personas), parentType: known(value.parentType, ids) },
      };
    });
  }
}

function impliedSources(nodes: IncomingNode[]): Definition<Source>[] {
  return [...new Set(nodes.map(({ source }) => source))].map((id) => ({ value: { id, name: id }, isDefault: true }));
}

/** Only a kind that has a type can hold content. */
function impliedTypes(nodes: IncomingNode[]): Definition<NodeType>[] {
  const kinds = new Set(nodes.filter(({ content }) => content).map(({ kind }) => kind));
  return [...kinds].map((id) => ({ value: defineType({ id, form: 'unstructured' }), isDefault: true }));
}

function byId<Value extends { id: string }>(values: Value[]): Map<string, Value> {
  return new Map(values.map((value) => [value.id, value]));
}
