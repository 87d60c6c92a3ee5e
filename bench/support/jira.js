// A made-up Jira export, of any length.
const ROWS_IN_A_PART = 1000;
const HEADER =
  'Summary,Issue key,Status,Project name,Priority,Created,Labels,Description,Comment,Inward issue link (Blocks)\n';

/** A Jira export in 20 projects: a third of it done, every fifth row with a comment and every tenth with a blocker. */
function rowOf(n) {
  const words = Array.from({ length: 25 }, (_, index) => `word${(n * 31 + index * 977) % 5000}`).join(' ');
  const comment = n % 5 === 0 ? `04/Sep/25 2:10 PM;someone;A comment on ${n}` : '';
  const cells = [
    `Task ${n}`,
    `BIG-${n}`,
    n % 3 === 0 ? 'Done' : 'To Do',
    `Project ${n % 20}`,
    'Medium',
    '03/Sep/25 9:26 AM',
  ];
  return `${[...cells, `label${n % 50}`, words, comment, n % 10 === 9 ? `BIG-${n - 1}` : ''].join(',')}\n`;
}

function* partsOf(rows) {
  yield Buffer.from(HEADER);
  for (let first = 0; first < rows; first += ROWS_IN_A_PART) {
    yield Buffer.from(Array.from({ length: ROWS_IN_A_PART }, (_, index) => rowOf(first + index)).join(''));
  }
}

export async function uploadJira(server, rows) {
  let [size, start] = [0, 0];
  for (const part of partsOf(rows)) size += part.length;
  const { id } = await server.rest('POST', '/uploads', { name: 'jira.csv', size });
  for (const part of partsOf(rows)) {
    await server.rest('POST', `/uploads/${id}/parts`, { parts: [{ start, base64: part.toString('base64') }] });
    start += part.length;
  }
  return { id, size };
}
