// The rules of the data layer that neither the compiler nor the import rules can hold.
import ts from 'typescript';

const SQL =
  /\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \S+( \w+)? SET|SAVEPOINT|WHERE|ORDER BY|IS (NOT )?NULL)\b|\bnow\(\) [-+]/;
const SENDS_SQL = new Set(['rows', 'first', 'one', 'values', 'value', 'run']);
const MAY_HOLD_SQL = /\.repository\.ts$|^src\/core\/sql\.ts$|^src\/platform\/(database|backup|doctor)\//;
/** These read the whole store, also when no server is running. */
const READS_EVERY_TABLE = /^src\/platform\/(backup|doctor)\//;
const MIGRATION = /^src\/platform\/database\/migrations\//;
const TABLE_IN_SQL = /(?:\b(?:FROM(?: \w+(?: \w+)?,)?|JOIN|INTO|UPDATE|USING|TABLE)\s+|null::)(\w+)/g;

/** Takes the server's source by path, and returns a sentence for each broken rule. */
export function dataLayerFaults(sources) {
  const files = Object.entries(sources).map(([path, text]) => ({ path, text, ...sqlIn(path, text) }));
  const tables = files
    .filter(({ path }) => MIGRATION.test(path))
    .flatMap(({ text }) => captured(text, /CREATE TABLE (\w+)/g));
  const code = files.filter(({ path }) => !MIGRATION.test(path));
  return [...code.flatMap(straySql), ...code.flatMap(wrongNulls), ...tables.flatMap((table) => sharing(table, code))];
}

function straySql({ path, statements, calls }) {
  if (MAY_HOLD_SQL.test(path) || statements.length + calls === 0) return [];
  return [`${path} holds or sends SQL. Use db.table(), or move the SQL to a *.repository.ts.`];
}

/** TypeORM cannot see a property's type, so its `nullable` is compared with the type here. */
function wrongNulls({ path, text }) {
  return [...text.matchAll(/@(?:Primary|Time)?Column\(([^)]*)\)\s+(\w+)!: (.*);/g)]
    .filter(([, options, , type]) => options.includes('nullable: true') !== type.endsWith('| null'))
    .map(([, , name]) => `${path}: the type of ${name} disagrees with its \`nullable\`.`);
}

function sharing(table, files) {
  const declares = ({ text }) => text.includes(`@Entity('${table}')`);
  const users = files
    .filter(({ path }) => !READS_EVERY_TABLE.test(path))
    .filter((file) => declares(file) || file.tables.includes(table));
  const owner = moduleOf((users.find(declares) ?? users[0])?.path ?? '');
  return users
    .filter(({ path }) => moduleOf(path) !== owner)
    .map(({ path }) => `${path} names the table ${table}, which belongs to ${owner}. Go through that module.`);
}

function moduleOf(path) {
  return path.match(/^src\/(?:modules\/)?([^/]+)/)?.[1];
}

function sqlIn(path, text) {
  const literals = [];
  let calls = 0;
  const visit = (node) => {
    if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) literals.push(node.getText());
    const callee = ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression) && node.expression;
    if (callee && SENDS_SQL.has(callee.name.text) && /\bdb$/.test(callee.expression.getText())) calls++;
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  const tables = literals.flatMap((literal) => captured(literal, TABLE_IN_SQL));
  return { statements: literals.filter((literal) => SQL.test(literal)), calls, tables };
}

function captured(text, pattern) {
  return [...text.matchAll(pattern)].map((match) => match[1]);
}
