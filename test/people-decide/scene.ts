import { unique, type Client } from '../support/client.js';

export const nodePath = (key: string) => `/knowledge/nodes/${key}`;

/** A work item of either kind, and a person's ways of moving it. */
export interface WorkItem {
  key: string;
  finish(by?: Client): Promise<unknown>;
  reopen(): Promise<unknown>;
}

/** A card that has its evidence. */
export async function newCard(person: Client) {
  const { id, ref } = await person.rest('POST', '/slices', { title: unique('card'), spec: 'Do it', doneWhen: 'Done' });
  await person.rest('PUT', `/slices/${id}/verification`, { evidence: 'I saw it work.' });
  const set = (status: string, by = person) => by.rest('PATCH', `/slices/${id}`, { status });
  return { id, key: `cards/slice/${ref}`, finish: (by?: Client) => set('shipped', by), reopen: () => set('open') };
}

/** A feature that is one step short of finished. */
export async function newFeature(person: Client): Promise<WorkItem> {
  const { key } = await person.rest('PUT', nodePath(`manual/feature/${unique('feature')}`), { title: 'Sign in' });
  const set = (state: string, by = person) => by.rest('PUT', `${nodePath(key)}/state`, { state });
  await set('in-progress');
  return { key, finish: (by?: Client) => set('done', by), reopen: () => set('in-progress') };
}

/** A person's node on main, and an assistant's branch that retitles it. */
export async function newProposal(person: Client, assistant: Client, workItem?: string) {
  const { key } = await person.rest('PUT', nodePath(`manual/component/${unique('node')}`), { title: 'On main' });
  const { id } = await assistant.rest('POST', '/knowledge/branches', { name: unique('branch'), workItem });
  const write = (title: string) => assistant.rest('PATCH', nodePath(key), { title, branch: id });
  await write('Proposed');
  const titleOnMain = async () => (await person.rest('GET', nodePath(key))).title;
  return { id, key, path: `/knowledge/branches/${id}`, write, titleOnMain };
}
