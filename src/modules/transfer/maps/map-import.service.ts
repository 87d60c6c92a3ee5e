import { Injectable } from '@nestjs/common';
import { changedFields, Extends, isEmpty, quote, type Context } from '../../../core/index.js';
import { ApplyService, BoardsService, Portals, type NewNode } from '../../boards/index.js';
import { FormatProvider, type ImportFormat, type Landing, type ReadingJob } from '../importing/formats.js';
import { unpack } from '../importing/packed.js';
import { readAside } from '../importing/reading-thread.js';
import type { Tally } from '../importing/tally.js';
import { MAP_FORMATS } from './map-formats.js';
import type { MapSettings } from './map-transfer.dto.js';
import type { IncomingMap } from './read-map.js';

const READER = new URL('./read-map.js', import.meta.url);

@Injectable()
@Extends(FormatProvider)
export class MapImportService implements FormatProvider {
  readonly formats = MAP_FORMATS.map(({ reader: _reader, ...format }): ImportFormat => ({
    ...format,
    into: 'maps',
    isFolder: false,
    read: (job) => this.read(job, format.id),
  }));

  constructor(
    private readonly boards: BoardsService,
    private readonly applier: ApplyService,
    private readonly portals: Portals,
  ) {}

  private async read(job: ReadingJob, format: string): Promise<Landing> {
    const { name, metaDescription, settings, lines, ...packed } = await readAside<IncomingMap>(READER, format, job);
    const [found, edges] = [await unpack(packed.nodes), await unpack(packed.edges)];
    return ({ pass, tally }) =>
      pass.step(async (context) => {
        const nodes = await this.withoutLostPortals(context, found, lines, tally);
        // A preview makes the empty map too, which shows whether there is room for another.
        const board = await this.boards.create(context, { name, metaDescription });
        const changed = changedFields<MapSettings>(board, settings);
        if (!isEmpty(changed)) await this.boards.update(context, { ...changed, id: board.id });
        if (!pass.isPreview) {
          if (nodes.length > 0) await this.applier.apply(context, { id: board.id, document: { nodes, edges } });
          tally.boardId = board.id;
        }
        tally.count('map', 'created');
        tally.count('block', 'created', nodes.length);
        tally.count('link', 'created', edges.length);
        for (const { title } of nodes) tally.example(title);
      });
  }

  private async withoutLostPortals(
    context: Context,
    nodes: NewNode[],
    lines: number[],
    tally: Tally,
  ): Promise<NewNode[]> {
    const isLost = await this.portals.hiddenAmong(context, nodes);
    return nodes.map((node, index) => {
      if (!isLost(node)) return node;
      tally.remark(lines[index], `${quote(node.title)} led to a map that you cannot reach here, so it leads nowhere.`);
      return { ...node, linkedBoardId: undefined };
    });
  }
}
