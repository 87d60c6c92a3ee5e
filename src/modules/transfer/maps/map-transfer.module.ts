import { Module } from '@nestjs/common';
import { longRead, type Operation } from '../../../core/index.js';
import { BoardsModule, READ_BRANCH } from '../../boards/index.js';
import { GraphModule } from '../../graph/index.js';
import { Export } from '../export.dto.js';
import { MapExportService } from './map-export.service.js';
import { MapImportService } from './map-import.service.js';
import { ExportBoardInput } from './map-transfer.dto.js';

const exportBoard = longRead({
  name: 'exportBoard',
  summary: 'Export a map as one file',
  route: 'GET /boards/{id}/export',
  permission: READ_BRANCH,
  input: ExportBoardInput,
  output: Export,
  service: MapExportService,
  gather: (exporter, context, input) => exporter.gather(context, input),
});

export const MAP_EXPORTS: Operation[] = [exportBoard];

@Module({ imports: [BoardsModule, GraphModule], providers: [MapExportService, MapImportService] })
export class MapTransferModule {}
