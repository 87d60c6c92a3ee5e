import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Pruner, Settings } from '../../platform/index.js';

/** Few, because one change may hold many thousands of entries. */
const CHANGES_IN_A_BATCH = 100;

@Injectable()
export class Retention implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly pruner: Pruner,
  ) {}

  onModuleInit(): void {
    const days = this.settings.historyDays;
    if (days === 0) return;
    this.pruner.repeat(
      `WITH old AS (
         DELETE FROM changes WHERE id IN (
           SELECT id FROM changes WHERE at < now() - interval '${days} days' ORDER BY at LIMIT ${CHANGES_IN_A_BATCH}
         ) RETURNING id
       ), entries AS (DELETE FROM change_entries WHERE change_id = ANY(ARRAY(TABLE old))),
       items AS (DELETE FROM change_items WHERE change_id = ANY(ARRAY(TABLE old))),
       marks AS (DELETE FROM undos WHERE id = ANY(ARRAY(TABLE old)))
       TABLE old`,
    );
  }
}
