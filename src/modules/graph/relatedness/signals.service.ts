import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { Snapshots, type MapLink } from '../../boards/index.js';
import { Sittings } from '../../history/index.js';
import { Meanings } from '../../search/index.js';
import { rounded } from '../figures.js';
import { named } from '../network.js';
import { nextOffsetOf, pageOf } from '../paging.js';
import { similarity } from './close-meanings.js';
import type { EdgeSignal, EdgeSignalInput, Signal } from './relatedness.dto.js';

interface Lens {
  /** It is null where the signal does not apply. */
  measure(link: MapLink): number | null;
  notice?: string;
}

@Injectable()
export class SignalsService {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly sittings: Sittings,
    private readonly meanings: Meanings,
  ) {}

  async read(context: Context, input: EdgeSignalInput): Promise<EdgeSignal> {
    const { blocks, links } = await this.snapshots.take(context, input.id);
    const names = new Map(blocks.map((block) => [block.id, named(block)]));
    const { measure, notice } = await this.lensFor(context, input.signal, [...names.keys()]);
    const measured = links
      .flatMap((link) => {
        const value = measure(link);
        if (value === null) return [];
        return [{ edgeId: link.id, source: names.get(link.source)!, target: names.get(link.target)!, value }];
      })
      .toSorted((a, b) => b.value - a.value);
    return {
      edges: pageOf(measured, input),
      total: measured.length,
      nextOffset: nextOffsetOf([measured], input),
      notice,
    };
  }

  private async lensFor(context: Context, signal: Signal, blockIds: string[]): Promise<Lens> {
    if (signal === 'weight') return { measure: (link) => link.weight };
    return signal === 'coEdit' ? this.coEditing(context, blockIds) : this.closeness(context, blockIds);
  }

  private async coEditing(context: Context, ids: string[]): Promise<Lens> {
    const sittings = await this.sittings.of(context, { table: 'blocks', ids, ignoring: ['rank'] });
    return {
      measure({ source, target }) {
        const [ours, theirs] = [sittings.get(source), sittings.get(target)];
        if (!ours || !theirs) return null;
        return [...ours].filter((sitting) => theirs.has(sitting)).length || null;
      },
    };
  }

  private async closeness(context: Context, ids: string[]): Promise<Lens> {
    const { vectors, notice } = await this.meanings.vectorsOf(context, 'block', ids);
    return {
      notice,
      measure({ source, target }) {
        const [a, b] = [vectors?.get(source), vectors?.get(target)];
        return a && b ? rounded(similarity(a, b)) : null;
      },
    };
  }
}
