// This is the last thing that happens to every reply and refusal, and the only place where one is cut at any byte.
// A tool that pages by itself, as get_board does, has ended its page before this.
import { createHash } from 'node:crypto';
import { shorten } from '../../core/index.js';
import { cutJson, inParts, jsonBytes, type Piece } from './json-cut.js';
import { bytesOf, headWithin, textOf, type ReplyLimit } from './reply-limit.js';
import type { Reply } from './tool.js';

export interface CutReply {
  /** It is derived from the reply and its reader, so that a repeated reply is kept only once. */
  id: string;
  /** What is sent now. */
  first: string;
  /** What read_more gives out, in order. Each but the last ends by naming the next. */
  later: string[];
  /** What `first` lacks. For markdown it is one piece, whose path is empty. */
  leftOut: Piece[];
}

const ID_LENGTH = 20;
const PLACES_NAMED = 3;
const LONGEST_PLACE = 60;
/** This holds the sentences around a part of read_more, and the names of the places that were cut. */
const NOTICE_BYTES = 900;
const HOW_TO_JOIN =
  'Each value continues the text, list or object at its path in the first reply; from counts what came before.';

/** Cuts a reply that does not fit. `advice` is what else the notice should say. */
export function cutReply(reply: Reply, limit: ReplyLimit, keyId: string, advice = ''): CutReply {
  const whole = textOf(reply);
  const id = createHash('sha256')
    .update(`${keyId} ${limit.bytes} ${advice} ${whole}`)
    .digest('hex')
    .slice(0, ID_LENGTH);
  const room = limit.bytes - NOTICE_BYTES - bytesOf(advice);
  return { id, ...(typeof reply === 'string' ? ofText(whole, room, id, advice) : ofJson(whole, room, id, advice)) };
}

function ofText(text: string, room: number, id: string, advice: string): Omit<CutReply, 'id'> {
  const pages: string[] = [];
  for (let at = 0; at < text.length; at += pages.at(-1)!.length) pages.push(headWithin(text.slice(at), room));
  const [first, ...later] = pages.map((page, index) => {
    const notice = sentences(index === 0 && advice, nextPart(id, index, pages.length));
    return notice ? `${page}\n\n[Truncated. ${notice}]` : page;
  });
  const from = pages[0]!.length;
  return { first: first!, later, leftOut: [{ path: [], from, value: text.slice(from) }] };
}

function ofJson(json: string, room: number, id: string, advice: string): Omit<CutReply, 'id'> {
  const { truncated: _truncated, notice: own = '', ...value } = JSON.parse(json) as Record<string, unknown>;
  // The tool's own notice stays in the first part, unless it would crowd out the rest.
  const keepsNotice = typeof own === 'string' && jsonBytes(own) < room / 2;
  const leftOut: Piece[] = [];
  const kept = keepsNotice
    ? cutJson({ path: [], value }, room - jsonBytes(own), leftOut)
    : cutJson({ path: [], value: { ...value, toolNotice: own } }, room, leftOut);
  const parts = inParts(leftOut, room);
  const total = parts.length + 1;
  const notice = sentences(`Cut in ${placesOf(leftOut)}.`, advice, nextPart(id, 0, total), keepsNotice && own);
  const later = parts.map((rest, index) => {
    const next = nextPart(id, index + 1, total);
    return textOf({ truncated: next ? true : undefined, notice: sentences(HOW_TO_JOIN, next), rest });
  });
  return { first: textOf({ truncated: true, notice, ...(kept as object) }), later, leftOut };
}

function placesOf(leftOut: Piece[]): string {
  const names = leftOut.flatMap(({ path, value }) => (path.length > 0 ? path.join('.') : Object.keys(value as object)));
  const named = names.slice(0, PLACES_NAMED).map((name) => shorten(name.replaceAll(/\p{C}/gu, ' '), LONGEST_PLACE));
  return named.join(', ') + (names.length > PLACES_NAMED ? ' and more' : '');
}

function nextPart(id: string, index: number, total: number): string {
  const [shown, next] = [index + 1, index + 2];
  return next > total ? '' : `This is part ${shown} of ${total}: call read_more with id "${id}" and part ${next}.`;
}

function sentences(...all: (string | false)[]): string {
  return all.filter(Boolean).join(' ');
}
