export type { Export, ExportedFile } from './export.dto.js';
export type { ImportReport, TransferFormats } from './importing/import.dto.js';
export { transferApi, TransferModule } from './transfer.module.js';
