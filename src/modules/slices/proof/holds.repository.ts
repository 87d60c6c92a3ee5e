// What checks say of a row of `slices`, as SQL. `$1` is the workspace.
import { WORKSPACES_VIEW } from '../../identity/index.js';

/** It is open and has current evidence, no check has failed, and one is pending or required and missing. Never null. */
export const AWAITS_CHECK = `(check_hold IS NOT DISTINCT FROM 'awaited')`;

const REQUIRED = `(SELECT required_checks FROM ${WORKSPACES_VIEW} w WHERE w.id = $1)`;

export const UNMET_CHECKS = `CASE WHEN status = 'shipped' OR check_results = '{}' AND ${REQUIRED} = '{}' THEN '[]'
  ELSE unmet_checks(check_results, ${REQUIRED}) END`;
