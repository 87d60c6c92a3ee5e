import type { Actor, Principal, Toolset } from '../../../core/index.js';
import type { Place } from './places.js';

const WORKER_TOOLSETS: Toolset[] = ['maps', 'skills'];

/** Returns the caller limited to one place. The executor enforces this as it does the limits of a stored key. */
export function confine({ userId, email, key, workspace, role }: Actor, { boardId, branchId, seat }: Place): Principal {
  return {
    userId,
    email,
    memberships: [{ workspace, role }],
    key: {
      ...key,
      kind: 'assistant',
      workspaceId: workspace.id,
      bound: true,
      readOnly: seat?.readOnly ?? false,
      toolsets: WORKER_TOOLSETS.filter((toolset) => key.toolsets?.includes(toolset) ?? true),
      boardId,
      branchId,
    },
  };
}
