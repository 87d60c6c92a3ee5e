import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { INSTANCE_HEADER } from '~shared/instance-header';
import { currentWorkspace } from './workspace';

/** Tabs share a sign-in, but each holds its own copy of what it read. `randomUUID` is missing on plain HTTP. */
const TAB = `tab:${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;

export type Document<Result, Variables> = DocumentTypeDecoration<Result, Variables> & { toString(): string };

/** A root field is null only beside an error, and then `request` throws. */
export type Answer<Result> = { [Field in keyof Result]-?: NonNullable<Result[Field]> };

/** A refusal from the server, or the lack of an answer. Its message is a sentence for a person. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

interface Reply<Result> {
  data?: Answer<Result>;
  errors?: { message: string; extensions?: { code?: string } }[];
  /** Where the request was turned away before GraphQL saw it. */
  detail?: string;
  code?: string;
}

export async function request<Result, Variables>(
  document: Document<Result, Variables>,
  variables: Variables,
  { path = '/graphql', signal }: { path?: string; signal?: AbortSignal } = {},
): Promise<Answer<Result>> {
  const { data, errors, detail, code }: Reply<Result> = await fetch(path, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'throughline-workspace': currentWorkspace(),
      [INSTANCE_HEADER]: TAB,
    },
    body: JSON.stringify({ query: document.toString(), variables }),
    signal,
  })
    .then((response) => response.json())
    .catch(() => ({}));
  const [error] = errors ?? [];
  if (error) throw new ApiError(forPeople(error.message), error.extensions?.code ?? 'internal', error.extensions);
  if (data) return data;
  throw new ApiError(
    detail ?? 'The server cannot be reached. Check your connection, and try again.',
    code ?? 'offline',
  );
}

/** The server names arguments as programs spell them, in backticks. */
function forPeople(message: string): string {
  const sentence = message.replaceAll(/`(?:\w+\.)?(\w+)`/g, (_match, name: string) =>
    name.replaceAll(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
  );
  return message.startsWith('`') ? `The ${sentence}` : sentence;
}
