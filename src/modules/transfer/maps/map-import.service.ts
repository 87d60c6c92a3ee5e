import { Injectable } from '@nestjs/common';
import { changedFields, count, Extends, isEmpty, quote, shorten, type Context } from '../../../core/index.js';
import { ApplyService, BoardsService, Portals } from '../../boards/index.js';
import { FormatProvider, type ImportFormat, type ImportJob } from '../importing/formats.js';
import { fault } from '../importing/source.js';
import { MAP_FORMATS } from './map-formats.js';
import type { MapSettings } from './map-transfer.dto.js';
import { Draft, type MapReader } from './reading/draft.js';
import { LONGEST, oneLine } from './reading/text.js';

@Injectable()
@Extends(FormatProvider)
export class MapImportService implements FormatProvider {
  readonly formats = MAP_FORMATS.map(({ reader, ...format }): ImportFormat => ({
    ...format,
    into: 'maps',
    isFolder: false,
    load: async (job) => this.load(job, await reader()),
  }));

  constructor(
    private readonly boards: BoardsService,
    private readonly applier: ApplyService,
    private readonly portals: Portals,
  ) {}

  private async load({ context, source, tally, progress }: ImportJob, read: MapReader): Promise<void> {
    const draft = new Draft(tally);
    read((await source.text()).replaceAll(/\r\n?/g, '\n'), draft);
    if (draft.nodes.length === 0 && !draft.name) throw fault(undefined, 'It has no nodes to make a map of.');
    await this.closeLostPortals(context, draft);
    const stem = source.name.replace(/(\.mmap)?\.\w+$/i, '');
    const name = fit(draft, draft.name, LONGEST.name) ?? fit(draft, stem, LONGEST.name) ?? 'Imported map';
    const metaDescription = fit(draft, draft.description, LONGEST.description);
    const document = draft.finish();
    progress(`${count(document.nodes.length, 'block')} read`);

    const board = await this.boards.create(context, { name, metaDescription });
    const settings = changedFields<MapSettings>(board, draft.settings);
    if (!isEmpty(settings)) await this.boards.update(context, { ...settings, id: board.id });
    if (document.nodes.length > 0) await this.applier.apply(context, { id: board.id, document });

    tally.boardId = board.id;
    tally.count('map', 'created');
    tally.count('block', 'created', document.nodes.length);
    tally.count('link', 'created', document.edges.length);
    for (const { title } of document.nodes) tally.example(title);
  }

  private async closeLostPortals(context: Context, { nodes, tally }: Draft): Promise<void> {
    for (const node of nodes.filter(await this.portals.hiddenAmong(context, nodes))) {
      node.linkedBoardId = undefined;
      tally.remark(node.line, `${quote(node.title)} led to a map that you cannot reach here, so it leads nowhere.`);
    }
  }
}

/** Returns the map's own name or description. What is too long for it goes to the first block. */
function fit(draft: Draft, text: string | undefined, most: number): string | undefined {
  const whole = oneLine(text ?? '');
  if (whole.length > most) {
    draft.nodes[0]?.body.push(whole);
    draft.tally.remark(undefined, `${quote(whole)} was shortened. All of it is in the body of the first block.`);
  }
  return shorten(whole, most) || undefined;
}
