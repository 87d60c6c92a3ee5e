import { nullable, oneOf, ROLE, selectList, type Db, type Membership } from '../../core/index.js';
import { MEMBERS_VIEW, USERS_VIEW, WORKSPACES_VIEW } from '../identity/index.js';

const WORKSPACE = {
  id: String,
  slug: String,
  name: String,
  peopleDecide: Boolean,
  requiredChecks: [String],
  maxMapsPerPerson: nullable(Number),
};

export async function findMember(
  db: Db,
  workspaceId: string,
  userId: string,
): Promise<(Membership & { email: string }) | undefined> {
  const row = await db.first(
    { email: String, role: oneOf(ROLE.values), ...WORKSPACE },
    `SELECT u.email, m.role, ${selectList(WORKSPACE, 'w')}
     FROM ${MEMBERS_VIEW} m JOIN ${USERS_VIEW} u ON u.id = m.user_id JOIN ${WORKSPACES_VIEW} w ON w.id = m.workspace_id
     WHERE m.workspace_id = $1 AND m.user_id = $2`,
    [workspaceId, userId],
  );
  if (!row) return undefined;
  const { email, role, ...workspace } = row;
  return { email, role, workspace };
}
