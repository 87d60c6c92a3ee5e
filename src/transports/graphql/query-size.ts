// The limits that a query's text alone decides. They are checked before anything validates or runs it.
import { maxDepthRule } from '@escape.tech/graphql-armor-max-depth';
import { Kind, Lexer, parse, Source, TokenKind, TypeInfo, ValidationContext } from 'graphql';
import type { DocumentNode, FieldNode, GraphQLSchema, SelectionSetNode } from 'graphql';
import { count, Refusal } from '../../core/index.js';
import { MAX_BRACKETS, MAX_DEPTH, MAX_INTROSPECTION_FIELDS, MAX_SELECTIONS, MAX_TOKENS } from './limits.js';

const NESTING: Partial<Record<TokenKind, number>> = {
  [TokenKind.BRACE_L]: 1,
  [TokenKind.BRACKET_L]: 1,
  [TokenKind.BRACE_R]: -1,
  [TokenKind.BRACKET_R]: -1,
};

const depthRule = maxDepthRule({
  n: MAX_DEPTH,
  flattenFragments: true,
  ignoreIntrospection: false,
  onReject: [() => refuse(`nest ${MAX_DEPTH} levels in depth`)],
});

export function parseWithinLimits(schema: GraphQLSchema, query: string): DocumentNode {
  requireParsable(query);
  const document = parse(query);
  // The rule is called directly, because `validate` would visit every node of the query for it on each request.
  const context = new ValidationContext(schema, document, new TypeInfo(schema), () => {});
  const [depth, selections] = [depthRule(context), new SelectionCounter(context)];
  for (const definition of document.definitions) {
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue;
    depth.onOperationDefinitionEnter(definition);
    selections.add(definition.selectionSet, false);
  }
  return document;
}

/**
 * The parser recurses for each bracket, and has no option to limit that, so brackets are counted before it runs. This
 * scan must itself stop at the token limit, which leaves nothing for the parser's `maxTokens` to do.
 */
function requireParsable(query: string): void {
  const lexer = new Lexer(new Source(query));
  for (let tokens = 1, open = 0; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    open += NESTING[lexer.token.kind] ?? 0;
    if (open > MAX_BRACKETS) refuse(`nest ${count(MAX_BRACKETS, 'bracket')} in depth`);
    if (tokens > MAX_TOKENS) refuse(`have ${count(MAX_TOKENS, 'token')}`);
  }
}

/**
 * Counts selections with each fragment written out wherever it is spread, and stops at the limit, so fragments that
 * double cannot take exponential time. graphql-query-complexity counts only once the query and its variables are valid.
 */
class SelectionCounter {
  private readonly openFragments = new Set<string>();
  private selections = 0;
  private introspectionFields = 0;

  constructor(private readonly context: ValidationContext) {}

  add({ selections }: SelectionSetNode, inIntrospection: boolean): void {
    for (const selection of selections) {
      if (++this.selections > MAX_SELECTIONS) {
        refuse(`make ${count(MAX_SELECTIONS, 'selection')}, counting a fragment each time it is spread`);
      }
      if (selection.kind === Kind.FRAGMENT_SPREAD) {
        this.addFragment(selection.name.value, inIntrospection);
        continue;
      }
      const isField = selection.kind === Kind.FIELD;
      const introspects = inIntrospection || (isField && ['__schema', '__type'].includes(selection.name.value));
      if (isField && introspects) this.addIntrospection(selection);
      if (selection.selectionSet) this.add(selection.selectionSet, introspects);
    }
  }

  /** Introspection reaches no resolver of ours, so its cost is never checked, and each alias repeats a whole list. */
  private addIntrospection({ alias, name }: FieldNode): void {
    if (alias && name.value !== '__type') {
      throw new Refusal('too_large', 'In introspection only `__type` may have an alias. Ask for each field once.');
    }
    if (++this.introspectionFields > MAX_INTROSPECTION_FIELDS) {
      refuse(`ask for ${count(MAX_INTROSPECTION_FIELDS, 'introspection field')}`);
    }
  }

  /** A fragment that is unknown, or spread inside itself, is left for validation to report. */
  private addFragment(name: string, inIntrospection: boolean): void {
    const fragment = this.context.getFragment(name);
    if (!fragment || this.openFragments.has(name)) return;
    this.openFragments.add(name);
    this.add(fragment.selectionSet, inIntrospection);
    this.openFragments.delete(name);
  }
}

function refuse(allowance: string): never {
  throw new Refusal('too_large', `A query may ${allowance}. Split it.`);
}
