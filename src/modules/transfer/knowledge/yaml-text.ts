import { isMap, isScalar, LineCounter, parseAllDocuments, Scalar, stringify, visit, type Document } from 'yaml';
import { quote } from '../../../core/index.js';
import { storable } from './values.js';

export interface YamlDocument {
  line: number;
  value?: unknown;
  /** Why it has no value. `line` is then the fault's. */
  problem?: string;
}

export function readYaml(text: string): YamlDocument[] {
  try {
    return documentsIn(text);
  } catch (error) {
    // The library reports every other fault, but runs out of stack when it closes thousands of blocks at once.
    if (error instanceof RangeError) return [{ line: 1, problem: 'it nests too deeply' }];
    throw error;
  }
}

function documentsIn(text: string): YamlDocument[] {
  const lineCounter = new LineCounter();
  // The library's own test for repeated keys is quadratic.
  const options = { lineCounter, uniqueKeys: false, merge: true, prettyErrors: false, resolveKnownTags: false };
  return parseAllDocuments(text, { ...options, logLevel: 'error' }).map((document) => {
    const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
    const line = lineAt(document.contents?.range[0]);
    const [error] = document.errors;
    if (error) return { line: lineAt(error.pos[0]), problem: error.message };
    try {
      const repeated = repeatedKeyIn(document);
      if (repeated) return { line: lineAt(repeated.at), problem: `the key ${quote(repeated.key)} is there twice` };
      keepSpellings(document, text);
      return { line, value: storable(document.toJS()) };
    } catch (thrown) {
      return { line, problem: (thrown as Error).message };
    }
  });
}

/** Writes each value on one line, so that nothing depends on how line ends are saved. */
export function writeYaml(value: unknown): string {
  return stringify(value, {
    lineWidth: 0,
    blockQuote: false,
    singleQuote: false,
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
  });
}

function repeatedKeyIn(document: Document): { key: string; at?: number } | undefined {
  let repeated: { key: string; at?: number } | undefined;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) repeated ??= { key: String(key.value), at: key.range?.[0] };
        seen.add(key.value);
      }
    },
  });
  return repeated;
}

/** A version such as 1.10 would not survive as a number, nor a template's {{date}} as a mapping within a mapping. */
function keepSpellings(document: Document, text: string): void {
  visit(document, {
    Map(_key, { flow, items, range, anchor }) {
      if (!flow || !range || !isMap(items[0]?.key)) return undefined;
      return Object.assign(new Scalar(text.slice(range[0], range[1])), { anchor });
    },
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
  });
}
