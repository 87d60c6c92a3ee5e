// One endpoint, two eras of the protocol: the SDK speaks the 2025 revisions, and its successor 2026-07-28.
// Each request gets a server of its own, so nothing is remembered between calls and a restart loses nothing.
import { Server as SdkServer } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { createMcpHandler, isLegacyRequest, Server, type ListToolsResult } from '@modelcontextprotocol/server';
import { VERSION } from '../../platform/index.js';
import { INSTRUCTIONS } from './instructions.js';
import type { Toolbox } from './toolbox.js';

const INFO = { name: 'throughline', title: 'Throughline', version: VERSION };
const OPTIONS = {
  instructions: INSTRUCTIONS,
  capabilities: { tools: {}, prompts: {}, resources: {} },
  // Shared, because making one costs more than most calls.
  jsonSchemaValidator: new AjvJsonSchemaValidator(),
};

export async function answerMcp(request: Request, parsedBody: unknown, toolbox: Toolbox): Promise<Response> {
  if (!(await isLegacyRequest(request, parsedBody))) {
    return createMcpHandler(() => server2026(toolbox), { legacy: 'reject' }).fetch(request, { parsedBody });
  }
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server2025(toolbox).connect(transport);
  return transport.handleRequest(request, { parsedBody });
}

function server2025(toolbox: Toolbox): SdkServer {
  const server = new SdkServer(INFO, OPTIONS);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolbox.list() }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => toolbox.call(params.name, params.arguments));
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [] }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  return server;
}

function server2026(toolbox: Toolbox): Server {
  const server = new Server(INFO, OPTIONS);
  server.setRequestHandler('tools/list', () => ({ tools: toolbox.list() }) as ListToolsResult);
  server.setRequestHandler('tools/call', ({ params }) => toolbox.call(params.name, params.arguments));
  server.setRequestHandler('prompts/list', () => ({ prompts: [] }));
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  return server;
}
