import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { BoardsModule } from '../boards/index.js';
import { HistoryModule } from '../history/index.js';
import { SearchModule } from '../search/index.js';
import { Illustrator } from './drawing/illustrator.js';
import * as operations from './graph.operations.js';
import { MissingLinksService } from './relatedness/missing-links.service.js';
import { SignalsService } from './relatedness/signals.service.js';
import { MapReviewService } from './review/map-review.service.js';
import { StructureService } from './structure/structure.service.js';

export const graphApi: ModuleApi = { title: 'Graph', operations: Object.values(operations) };

@Module({
  imports: [BoardsModule, HistoryModule, SearchModule],
  providers: [Illustrator, MapReviewService, MissingLinksService, SignalsService, StructureService],
  exports: [Illustrator],
})
export class GraphModule {}
