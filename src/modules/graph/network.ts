import type { BlockTitle } from '../boards/index.js';

export function named({ id, title }: BlockTitle): BlockTitle {
  return { id, title };
}

/** A map as an undirected graph, in which both kinds of link count. A block goes by its place in `blocks`. */
export class Network {
  readonly neighbours: readonly Set<number>[];
  private readonly places: Map<string, number>;

  constructor(
    readonly blocks: readonly BlockTitle[],
    links: readonly { source: string; target: string }[],
  ) {
    this.places = new Map(blocks.map((block, place) => [block.id, place]));
    this.neighbours = blocks.map(() => new Set());
    for (const link of links) {
      const [source, target] = [this.placeOf(link.source), this.placeOf(link.target)];
      this.neighbours[source]!.add(target);
      this.neighbours[target]!.add(source);
    }
  }

  placeOf(id: string): number {
    return this.places.get(id)!;
  }

  nameAt(place: number): BlockTitle {
    return named(this.blocks[place]!);
  }

  degreeAt(place: number): number {
    return this.neighbours[place]!.size;
  }

  areLinked(a: number, b: number): boolean {
    return this.neighbours[a]!.has(b);
  }

  isolated(): BlockTitle[] {
    return this.blocks.filter((_block, place) => this.degreeAt(place) === 0).map(named);
  }

  countIslands(): number {
    const unseen = new Set(this.blocks.keys());
    let islands = 0;
    for (const start of unseen) {
      islands++;
      const island = [start];
      unseen.delete(start);
      for (const place of island) {
        for (const next of this.neighbours[place]!) if (unseen.delete(next)) island.push(next);
      }
    }
    return islands;
  }
}
