// Writes X.generated.ts beside each X.graphql, and fails on a query that the contracts do not allow.
// A line `#import PATH` lets a file use the fragments of another.
// Arguments narrow it to the files whose paths contain one of them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as types from '@graphql-codegen/typescript';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';

const SOURCES = join(import.meta.dirname, 'src');
const only = process.argv.slice(2);

const config = {
  scalars: { DateTime: 'string', JSON: 'unknown', ID: 'string' },
  enumsAsTypes: true,
  skipTypename: true,
  useTypeImports: true,
  documentMode: 'string',
  avoidOptionals: { field: true },
};

async function generate(contract, file, { plugins, header = '', ...options }) {
  const schema = parse(readFileSync(join(import.meta.dirname, '../contracts', `${contract}.graphql`), 'utf8'));
  const pluginMap = { types, operations, documents };
  const code = await codegen({ filename: file, schema, pluginMap, config, documents: [], ...options, plugins });
  writeFileSync(file, header + code);
}

function importedFragments(file) {
  const paths = [...readFileSync(file, 'utf8').matchAll(/^#import (.+)/gm)].map(([, path]) =>
    join(dirname(file), path),
  );
  return paths
    .flatMap((path) => parse(readFileSync(path, 'utf8')).definitions)
    .map((node) => ({ node, name: node.name.value, onType: node.typeCondition.name.value, isExternal: true }));
}

const typesOf = (contract) => join(SOURCES, `api/${contract}.generated`);
for (const contract of ['schema', 'session']) {
  await generate(contract, `${typesOf(contract)}.ts`, { plugins: [{ types: {} }] });
}

for (const name of readdirSync(SOURCES, { recursive: true })) {
  if (!name.endsWith('.graphql') || (only.length > 0 && !only.some((part) => name.includes(part)))) continue;
  const file = join(SOURCES, name);
  const contract = name.endsWith('session.graphql') ? 'session' : 'schema';
  await generate(contract, file.replace(/graphql$/, 'generated.ts'), {
    header: `import type * as Types from './${relative(dirname(file), typesOf(contract)).replaceAll('\\', '/')}';\n`,
    config: { ...config, externalFragments: importedFragments(file) },
    documents: [{ location: name, document: parse(readFileSync(file, 'utf8')) }],
    plugins: [{ operations: { namespacedImportName: 'Types' } }, { documents: {} }],
  }).catch((error) => {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  });
}
