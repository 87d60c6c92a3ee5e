// Modules that build on identity extend it through these points.
import { ExtensionPoint, type Context, type Db, type Role } from '../../core/index.js';
import type { Ending } from '../../platform/index.js';

/** Gives every new workspace what it starts with. */
export interface WorkspaceSeeder {
  seed(db: Db, workspace: { id: string; slug: string }): Promise<void>;
}

export const WorkspaceSeeder = new ExtensionPoint<WorkspaceSeeder>('WorkspaceSeeder');

/** Takes back what a module granted to a member who is being removed, or given a lower role. */
export interface MemberGrants {
  withdrawFrom(context: Context, userId: string): Promise<void>;
  demote?(context: Context, userId: string, role: Role): Promise<void>;
}

export const MemberGrants = new ExtensionPoint<MemberGrants>('MemberGrants');

/** Ends again what a restore has brought back. It is offered every ending, also of things that the store lacks. */
export interface AccessEnder {
  endAgain(context: Context, ending: Ending): Promise<void>;
}

export const AccessEnder = new ExtensionPoint<AccessEnder>('AccessEnder');

/** Brings what depends on a workspace's required checks up to date, in the write that changed them. */
export interface RequiredChecksFollower {
  followRequiredChecks(context: Context): Promise<void>;
}

export const RequiredChecksFollower = new ExtensionPoint<RequiredChecksFollower>('RequiredChecksFollower');

export interface KeyPlace {
  boardId: string;
  branchId?: string;
}

/** Checks that the person may see the map or branch that a key is narrowed to, and returns which map that is. */
export interface KeyPlaceResolver {
  resolveKeyPlace(context: Context, userId: string, place: Partial<KeyPlace>): Promise<KeyPlace>;
}

export const KeyPlaceResolver = new ExtensionPoint<KeyPlaceResolver>('KeyPlaceResolver');
