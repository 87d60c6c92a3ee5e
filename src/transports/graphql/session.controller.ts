import { Controller, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { graphql } from 'graphql';
import { decode, Field, json, line, Optional, text, type RawInput } from '../../core/index.js';
import { SessionsService } from '../../modules/identity/index.js';
import { Settings } from '../../platform/index.js';
import { SessionCookie } from '../http/session-cookie.js';
import { formatErrors } from './errors.js';
import { buildSessionSchema, type SessionRequest } from './session-schema.js';

class GraphqlRequest {
  // The length limit also bounds how deep it nests and how many fields it can repeat.
  @Field(text({ max: 600 })) query!: string;
  @Optional(json()) variables?: RawInput;
  @Optional(line(100)) operationName?: string;
}

@Controller('graphql/session')
export class SessionController {
  private readonly schema = buildSessionSchema();
  private readonly cookie: SessionCookie;

  constructor(
    private readonly sessions: SessionsService,
    { publicUrl }: Settings,
  ) {
    this.cookie = new SessionCookie(publicUrl);
  }

  @Post()
  async handle(@Req() { headers, body, ip }: FastifyRequest, @Res() reply: FastifyReply): Promise<FastifyReply> {
    this.cookie.requireOwnPage(headers);
    const {
      query: source,
      variables: variableValues,
      operationName,
    } = decode(GraphqlRequest, (body ?? {}) as RawInput);
    const contextValue: SessionRequest = {
      sessions: this.sessions,
      address: ip,
      secret: this.cookie.read(headers),
      setCookie: (session) => void reply.header('set-cookie', this.cookie.header(headers, session?.secret)),
    };
    const result = await graphql({ schema: this.schema, source, variableValues, operationName, contextValue });
    if (!result.errors) return reply.status(200).send(result);
    const { statusCode, response } = formatErrors(result, { reply });
    return reply.status(statusCode).send(response);
  }
}
