import { All, Controller, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  Authenticator,
  decode,
  Executor,
  list,
  Optional,
  TOOLSET,
  type RawInput,
  type Toolset,
} from '../../core/index.js';
import { idempotencyKeyOf } from '../http/idempotency-key.js';
import { answerMcp } from './mcp-servers.js';
import { Toolbox } from './toolbox.js';
import { TOOLS } from './tools/index.js';

/** The SDK wants a URL and reads nothing from it. */
const PLACEHOLDER_URL = 'http://localhost/mcp';

class Address {
  @Optional(list(TOOLSET)) toolsets?: Toolset[];
}

@Controller('mcp')
export class McpController {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly executor: Executor,
  ) {}

  @All()
  async handle(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<FastifyReply> {
    const principal = await this.authenticator.admit(request.headers.authorization);
    // There is no session to end, and no standing stream to open.
    if (request.method !== 'POST') return reply.status(405).header('allow', 'POST').send();
    const { toolsets } = decode(Address, { toolsets: (request.query as RawInput).toolsets });
    const toolbox = new Toolbox(TOOLS, this.executor, {
      principal,
      toolsets,
      idempotencyKey: idempotencyKeyOf(request),
    });
    return reply.send(await answerMcp(toWebRequest(request), request.body, toolbox));
  }
}

function toWebRequest({ method, headers }: FastifyRequest): Request {
  // The SDK turns away clients that do not list both, though a plain call is answered in JSON.
  const accept = 'application/json, text/event-stream';
  return new Request(PLACEHOLDER_URL, { method, headers: { ...(headers as Record<string, string>), accept } });
}
