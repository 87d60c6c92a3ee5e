// A shipped card needs evidence. One that arrives finished without any gets a sentence that says so.
import type { ImportCause } from './cause.js';

const OPENING = 'Imported as finished from ';
const CLOSING = 'Not verified here.';

export function importedEvidence({ source, row }: ImportCause): string {
  return `${OPENING}${source}${row.finishedAs ? ` (${row.finishedAs})` : ''}. ${CLOSING}`;
}

export function isImportedEvidence(evidence = ''): boolean {
  return evidence.startsWith(OPENING) && evidence.endsWith(CLOSING);
}
