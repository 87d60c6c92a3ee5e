// A model of who may see and edit which map, and from when they see its past. It counts time in steps.
import type { Client } from '../support/client.js';

export type SharedRole = 'viewer' | 'editor';

export interface Person {
  email: string;
  userId: string;
  /** Null while they are not a member. */
  role: string | null;
  joined: number;
  client: Client;
}

export interface Share {
  role: SharedRole;
  since: number;
}

/** A block that was added and deleted again, and so exists only in the map's past. */
export interface Secret {
  title: string;
  blockId: string;
  deletion: string;
  at: number;
}

export class MapModel {
  ownedSince = 0;
  shares = new Map<Person, Share>();
  toWorkspace?: Share;
  secrets: Secret[] = [];
  /** The change that deleted the map, while it is gone. */
  deletion?: string;
  /** The change that closed it to the workspace, while that can be undone. */
  closing?: { id: string; role: SharedRole; at: number };

  constructor(
    readonly id: string,
    public owner: Person,
  ) {}

  roleOf(person: Person) {
    if (!person.role || this.deletion) return undefined;
    if (person === this.owner) return 'owner';
    const roles = [this.shares.get(person)?.role, this.toWorkspace?.role];
    return roles.includes('editor') ? 'editor' : roles.find(Boolean);
  }

  mayEdit(person: Person) {
    return person.role !== 'viewer' && ['owner', 'editor'].includes(this.roleOf(person));
  }

  /** Infinity for someone who sees none of it. */
  pastSeenFrom(person: Person) {
    if (!person.role) return Infinity;
    if (person === this.owner) return this.ownedSince;
    if (this.deletion) return Infinity;
    const throughWorkspace = this.toWorkspace ? Math.max(this.toWorkspace.since, person.joined) : Infinity;
    return Math.min(this.shares.get(person)?.since ?? Infinity, throughWorkspace);
  }

  open(role: SharedRole, now: number) {
    this.toWorkspace = { role, since: this.toWorkspace?.since ?? now };
    this.closing = undefined;
  }

  loseMember(person: Person, heir: Person, now: number) {
    this.shares.delete(person);
    if (person !== this.owner || this.deletion || !(this.toWorkspace || this.shares.size > 0)) return;
    this.ownedSince = Math.min(this.pastSeenFrom(heir), now);
    this.owner = heir;
    this.shares.delete(heir);
  }
}
