import { authorJson } from '../../history/index.js';

/** Returns SQL for the `Author` of a check or a record of evidence, whose card is in `slices`. */
export function authorOf(alias: string): string {
  return authorJson({
    workspaceId: 'slices.workspace_id',
    userId: `${alias}.author_id`,
    keyId: `${alias}.key_id`,
    byAssistant: `${alias}.key_kind <> 'full'`,
  });
}
