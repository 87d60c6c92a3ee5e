import { GraphQLBoolean, GraphQLNonNull, GraphQLObjectType, GraphQLSchema, type GraphQLFieldConfig } from 'graphql';
import { decode, fieldsOf, shape, type Shape } from '../../core/index.js';
import {
  AcceptInvitationInput,
  InvitationInput,
  Invitee,
  SignedIn,
  SignInInput,
} from '../../modules/identity/index.js';
import type { Session, SessionsService } from '../../modules/identity/index.js';
import { TypeTranslator } from './types.js';

export interface Visit {
  sessions: SessionsService;
  /** Where the request came from. */
  address: string;
  /** From the cookie. */
  secret?: string;
  /** Sets the cookie, or without a session clears it. */
  remember(session?: Session): void;
}

/** All that a visitor can do without a key. It is a schema of its own, so that the main one never runs for a stranger. */
export function buildSessionSchema(): GraphQLSchema {
  const types = new TypeTranslator(() => ({}));
  const field = <Input extends object>(
    input: Shape<Input>,
    output: Shape,
    resolve: (visit: Visit, input: Input) => Promise<object>,
  ): GraphQLFieldConfig<unknown, Visit> => ({
    type: types.output(
      shape(() => output),
      true,
    ),
    args: types.inputFields(fieldsOf(input)),
    resolve: (_root, raw, visit) => resolve(visit, decode(input, raw)),
  });
  const begun = (visit: Visit, session: Session): SignedIn => {
    visit.remember(session);
    return { workspace: session.workspace };
  };

  const queries = { invitee: field(InvitationInput, Invitee, ({ sessions }, { token }) => sessions.invitee(token)) };
  const mutations: Record<string, GraphQLFieldConfig<unknown, Visit>> = {
    signIn: field(SignInInput, SignedIn, async (visit, input) =>
      begun(visit, await visit.sessions.signIn(input, visit.address)),
    ),
    acceptInvitation: field(AcceptInvitationInput, SignedIn, async (visit, input) =>
      begun(visit, await visit.sessions.accept(input)),
    ),
    signOut: {
      type: new GraphQLNonNull(GraphQLBoolean),
      async resolve(_root, _input, { sessions, secret, remember }) {
        if (secret) await sessions.signOut(secret);
        remember();
        return true;
      },
    },
  };
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: queries }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: mutations }),
  });
}
