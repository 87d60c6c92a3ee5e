import { quote, Refusal } from '../../../core/index.js';
import { choices, findSection, keyOf, parseKey, type Views } from '../../knowledge-base/index.js';
import type { PieceInput, ShownPiece } from './chat.dto.js';

type View = Awaited<ReturnType<Views['read']>>;
type Node = NonNullable<Awaited<ReturnType<View['find']>>>;
type Document = Parameters<typeof findSection>[0];

export async function findNode(view: View, key: string, argument: string): Promise<Node> {
  const node = await view.find(keyOf(parseKey(key, argument)));
  if (node) return node;
  const where = view.isMain ? 'on main' : `in the branch ${view.branch}`;
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${quote(key)} is not a node ${where}. Name one that is there, as source/kind/id, or put the chat on the branch that has it.`,
  );
}

export async function checkPiece(view: View, piece: PieceInput, argument: string): Promise<ShownPiece> {
  const { key, title, content } = await findNode(view, piece.node, `${argument}.node`);
  const whole = { node: key, branch: view.branch, title, section: null, number: null };
  if (piece.section === undefined) return whole;
  const found = findSection(content?.document, piece.section);
  if (found) return { ...whole, section: found.section.title, number: found.number };
  throw new Refusal(
    'not_found',
    `\`${argument}.section\` ${quote(piece.section)} is not a section of ${key}. Its sections are: ${choices(outline(content?.document))}. Send a title or a number, or leave it out to show the whole node.`,
  );
}

function outline(document: Document = [], above = ''): string[] {
  return document
    .filter((piece) => piece.type === 'section')
    .flatMap(({ title, children }, n) => [`${above}${n + 1} ${title}`, ...outline(children, `${above}${n + 1}.`)]);
}
