import { Refusal } from '../../core/refusal.js';
import { clientSetup } from '../../shared/client-setup.js';
import { Api } from '../api.js';
import type { Connection } from '../connection.js';
import { OWN_NAME } from '../own-name.js';
import { CHAT, PROJECT } from './project.js';
import { Story } from './story.js';

/** Uses only the public API, so it works on any server and can do nothing that a user could not. */
export async function loadDemo(server: Connection, slug: string): Promise<void> {
  const operator = new Api(server, { optionOf: { slug: '--workspace' } });
  const person = new Api(server, { workspace: slug });
  const address = await server.publicUrl();
  const { workspaces } = await operator.call<{ workspaces: { slug: string }[] }>('GET', '/workspaces');
  if (workspaces.some((workspace) => workspace.slug === slug)) {
    await requireWholeDemo(person, slug);
    console.log(
      `The demo is already in the workspace ${slug}, so nothing was changed.\n\n${connectionHelp(address, slug)}`,
    );
    return;
  }

  await operator.call('POST', '/workspaces', { slug, name: PROJECT.name });
  const newKey = (key: object): Promise<{ id: string; secret: string }> => person.call('POST', '/keys', key);
  const { secret } = await newKey({ name: PROJECT.assistant });
  const ci = await newKey({ name: PROJECT.integration, kind: 'integration' });
  const apiOf = (key: string): Api => new Api(server, { workspace: slug, secret: key });
  await new Story(person, apiOf(secret), apiOf(ci.secret)).tell();
  await person.call('DELETE', `/keys/${ci.id}`, {});
  const paragraphs = [
    `Loaded "${PROJECT.name}" into the workspace ${slug}.`,
    connectionHelp(address, slug),
    clientSetup(address, secret),
    'Then ask it: "Claim the next card, and read me its context."',
  ];
  console.log(paragraphs.join('\n\n'));
}

/** The chat is loaded last, so a workspace without it is someone's own, or a load that was cut short. */
async function requireWholeDemo(person: Api, slug: string): Promise<void> {
  if ((await person.all<{ title: string }>('chats')).some(({ title }) => title === CHAT.title)) return;
  throw new Refusal(
    'conflict',
    `The workspace ${slug} exists and does not hold the whole demo, so it was left alone. Name a new one with --workspace.`,
  );
}

function connectionHelp(address: string, slug: string): string {
  return `Open it:                 ${address}/w/${slug}
No password yet?         ${OWN_NAME} password
A key for an assistant:  ${OWN_NAME} key create --workspace ${slug}`;
}
