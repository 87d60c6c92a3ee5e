// Writes the API contracts and the tool reference from the declarations. With --check, only says what is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printSchema } from 'graphql';
import { APIS } from '../dist/app.module.js';
import { buildSchema } from '../dist/transports/graphql/schema.js';
import { buildSessionSchema } from '../dist/transports/graphql/session-schema.js';
import { READ_MORE } from '../dist/transports/mcp/read-more.js';
import { describeTool } from '../dist/transports/mcp/toolbox.js';
import { TOOLS } from '../dist/transports/mcp/tools/index.js';
import { openApiDocument } from '../dist/transports/rest/openapi.js';
import { ROOT } from './checkout.js';
import { eventContract } from './event-contract.js';
import { toolReference } from './tool-reference.js';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const json = (value) => JSON.stringify(value, null, 2);

const documents = {
  'contracts/openapi.json': json(openApiDocument(APIS)),
  // Printing runs no resolver, so the schema needs no way to make calls.
  'contracts/schema.graphql': printSchema(buildSchema(APIS)),
  'contracts/session.graphql': printSchema(buildSessionSchema()),
  'contracts/mcp-tools.json': json({ tools: [...TOOLS, READ_MORE].map((tool) => describeTool(tool)) }),
  'contracts/events.json': json(eventContract(APIS)),
  'docs/tools.md': toolReference(TOOLS),
};

for (const [name, text] of Object.entries(documents)) {
  const file = join(ROOT, name);
  if (existsSync(file) && readFileSync(file, 'utf8') === `${text}\n`) continue;
  if (check) {
    console.error(`${name} is stale. Run "npm run contracts" and commit the result.`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, `${text}\n`);
    console.log(`Wrote ${name}`);
  }
}
