import type { Client } from './client.js';

/** Imports a small file, and answers the report. */
export const importText = (client: Client, name: string, content: string, options = {}) =>
  client.rest('POST', '/imports', { name, content, ...options });

/** The sentence with which a file is refused. */
export async function importRefusal(client: Client, name: string, content: string, options = {}) {
  const { status, body } = await client.request('POST', '/imports', { name, content, ...options });
  if (status < 400 || status >= 500) throw new Error(`${name} was answered ${status}: ${JSON.stringify(body)}`);
  return body.detail as string;
}

/** Uploads a folder, given as each file's text by its path, and answers the upload's id. */
export async function uploadFolder(client: Client, files: Record<string, string>, name = 'notes') {
  const parts = Object.entries(files).map(([path, text]) => ({ path, base64: Buffer.from(text).toString('base64') }));
  const size = Buffer.byteLength(Object.values(files).join(''));
  const { id } = await client.rest('POST', '/uploads', { name, size, isFolder: true });
  await client.rest('POST', `/uploads/${id}/parts`, { parts });
  return id as string;
}

/** Each file of an export by its path, over all its pages. Binary files stay in base64. */
export async function exported(client: Client, route: string) {
  const files: Record<string, string> = {};
  let cursor = '';
  do {
    const page = await client.rest(
      'GET',
      cursor ? `${route}${route.includes('?') ? '&' : '?'}cursor=${cursor}` : route,
    );
    for (const { path, content } of page.files) files[path] = (files[path] ?? '') + content;
    cursor = page.cursor;
  } while (cursor);
  return files;
}

/** A report's counts as `{ card: { created: 3 } }`, without the zeros. */
export const countsOf = ({ counts }) =>
  Object.fromEntries(
    counts.map(({ noun, ...amounts }) => [noun, Object.fromEntries(Object.entries(amounts).filter(([, n]) => n))]),
  );
