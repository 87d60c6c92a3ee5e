// What is refused from the text of a query alone, before anything recurses into it or runs it.
import { Kind, Lexer, parse, Source, TokenKind } from 'graphql';
import type { DocumentNode, FieldNode, FragmentDefinitionNode, SelectionSetNode } from 'graphql';
import { count, Refusal } from '../../core/index.js';
import { MAX_BRACKETS, MAX_DEPTH, MAX_INTROSPECTION_FIELDS, MAX_SELECTIONS, MAX_TOKENS } from './limits.js';

const NESTING: Partial<Record<TokenKind, number>> = {
  [TokenKind.BRACE_L]: 1,
  [TokenKind.BRACKET_L]: 1,
  [TokenKind.BRACE_R]: -1,
  [TokenKind.BRACKET_R]: -1,
};

export function parseWithinLimits(query: string): DocumentNode {
  requireParsable(query);
  const document = parse(query);
  new Expansion(document).requireWithinLimits();
  return document;
}

/** The parser recurses for each bracket, and would run out of stack. */
function requireParsable(query: string): void {
  const lexer = new Lexer(new Source(query));
  for (let tokens = 1, open = 0; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    open += NESTING[lexer.token.kind] ?? 0;
    if (open > MAX_BRACKETS) throw tooLarge(`nest ${count(MAX_BRACKETS, 'bracket')} in depth`);
    if (tokens > MAX_TOKENS) throw tooLarge(`have ${count(MAX_TOKENS, 'token')}`);
  }
}

interface Place {
  depth: number;
  inIntrospection: boolean;
}

/** Walks a document as it would run, with each fragment written out wherever it is spread. */
class Expansion {
  private readonly fragments = new Map<string, FragmentDefinitionNode>();
  private selections = 0;
  private introspectionFields = 0;

  constructor(private readonly document: DocumentNode) {
    for (const definition of document.definitions) {
      if (definition.kind === Kind.FRAGMENT_DEFINITION) this.fragments.set(definition.name.value, definition);
    }
  }

  requireWithinLimits(): void {
    for (const definition of this.document.definitions) {
      if (definition.kind === Kind.OPERATION_DEFINITION) {
        this.walk(definition.selectionSet, { depth: 1, inIntrospection: false });
      }
    }
  }

  private walk({ selections }: SelectionSetNode, place: Place): void {
    for (const selection of selections) {
      if (++this.selections > MAX_SELECTIONS) {
        throw tooLarge(`make ${count(MAX_SELECTIONS, 'selection')}, counting a fragment each time it is spread`);
      }
      if (selection.kind === Kind.FIELD) this.enter(selection, place);
      else if (selection.kind === Kind.INLINE_FRAGMENT) this.walk(selection.selectionSet, place);
      else this.spread(selection.name.value, place);
    }
  }

  private enter(field: FieldNode, place: Place): void {
    if (place.depth > MAX_DEPTH) throw tooLarge(`nest ${MAX_DEPTH} levels in depth`);
    const inIntrospection = place.inIntrospection || ['__schema', '__type'].includes(field.name.value);
    if (inIntrospection) this.countIntrospection(field);
    if (field.selectionSet) this.walk(field.selectionSet, { depth: place.depth + 1, inIntrospection });
  }

  /** Introspection reaches no resolver of ours, so nothing prices it later, and each alias repeats a whole list. */
  private countIntrospection({ alias, name }: FieldNode): void {
    if (alias && name.value !== '__type') {
      throw new Refusal('too_large', 'In introspection only `__type` may have an alias. Ask for each field once.');
    }
    if (++this.introspectionFields > MAX_INTROSPECTION_FIELDS) {
      throw tooLarge(`ask for ${count(MAX_INTROSPECTION_FIELDS, 'introspection field')}`);
    }
  }

  /** A fragment that is unknown, or spread inside itself, is left for validation to name. */
  private spread(name: string, place: Place): void {
    const fragment = this.fragments.get(name);
    if (!fragment) return;
    this.fragments.delete(name);
    this.walk(fragment.selectionSet, place);
    this.fragments.set(name, fragment);
  }
}

function tooLarge(allowance: string): Refusal {
  return new Refusal('too_large', `A query may ${allowance}. Split it.`);
}
