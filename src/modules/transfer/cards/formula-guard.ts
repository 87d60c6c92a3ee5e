// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. A cell that already looks
// guarded gets one more, so that taking one off always gives back the text.
const RISKY = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

export function guard(cell: string): string {
  return RISKY.test(cell) ? `'${cell}` : cell;
}

export function unguard(cell: string): string {
  return cell.startsWith("'") && RISKY.test(cell) ? cell.slice(1) : cell;
}
