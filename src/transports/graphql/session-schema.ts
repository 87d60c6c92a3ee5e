import { GraphQLBoolean, GraphQLNonNull, GraphQLObjectType, GraphQLSchema, type GraphQLFieldConfig } from 'graphql';
import { decode, fieldsOf, shape, type Shape } from '../../core/index.js';
import {
  AcceptInvitationInput,
  ChangePasswordInput,
  InvitationInput,
  Invitee,
  SignedIn,
  SignInInput,
} from '../../modules/identity/index.js';
import type { Session, SessionsService } from '../../modules/identity/index.js';
import { TypeTranslator } from './types.js';

export interface SessionRequest {
  sessions: SessionsService;
  /** Where the request came from. */
  address: string;
  /** The session's secret, from the cookie. */
  secret?: string;
  /** Sets the cookie, or without a session clears it. */
  setCookie(session?: Session): void;
}

/** Builds what can be called without a key. It is a separate schema, so that the main one never runs unauthenticated. */
export function buildSessionSchema(): GraphQLSchema {
  const types = new TypeTranslator(() => ({}));
  const field = <Input extends object>(
    input: Shape<Input>,
    output: Shape,
    resolve: (request: SessionRequest, input: Input) => Promise<object>,
  ): GraphQLFieldConfig<unknown, SessionRequest> => ({
    type: types.output(
      shape(() => output),
      true,
    ),
    args: types.inputFields(fieldsOf(input)),
    resolve: (_root, raw, request) => resolve(request, decode(input, raw)),
  });
  const signedIn = (request: SessionRequest, session: Session): SignedIn => {
    request.setCookie(session);
    return { workspace: session.workspace };
  };

  const queries = { invitee: field(InvitationInput, Invitee, ({ sessions }, { token }) => sessions.invitee(token)) };
  const mutations: Record<string, GraphQLFieldConfig<unknown, SessionRequest>> = {
    signIn: field(SignInInput, SignedIn, async (request, input) =>
      signedIn(request, await request.sessions.signIn(input, request.address)),
    ),
    acceptInvitation: field(AcceptInvitationInput, SignedIn, async (request, input) =>
      signedIn(request, await request.sessions.accept(input)),
    ),
    changePassword: field(ChangePasswordInput, SignedIn, async (request, input) =>
      signedIn(request, await request.sessions.changePassword(request.secret, input, request.address)),
    ),
    signOut: {
      type: new GraphQLNonNull(GraphQLBoolean),
      async resolve(_root, _input, { sessions, secret, setCookie }) {
        if (secret) await sessions.signOut(secret);
        setCookie();
        return true;
      },
    },
  };
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: queries }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: mutations }),
  });
}
