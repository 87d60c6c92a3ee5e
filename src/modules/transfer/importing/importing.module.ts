import { Module } from '@nestjs/common';
import { Formats } from './formats.js';
import { ImportService } from './import.service.js';
import { UploadsService } from './uploads.service.js';

@Module({ providers: [Formats, ImportService, UploadsService] })
export class ImportingModule {}
