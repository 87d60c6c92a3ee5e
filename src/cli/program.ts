import { Command, Option } from 'commander';
import { TOOLSET } from '../core/actor.js';
import { Refusal } from '../core/refusal.js';
import { VERSION } from '../platform/config/package-info.js';
import { Settings } from '../platform/config/settings.js';
import { StartupError } from '../platform/startup-error.js';
import { Connection } from './connection.js';
import { loadDemo } from './demo/demo.js';
import { doctor } from './doctor.js';
import { createKey, listKeys, revokeKey } from './keys.js';
import { LocalServer } from './local-server.js';
import { printPasswordLink } from './password.js';
import { serve } from './serve.js';
import { addTransferCommands } from './transfer/commands.js';

const settings = (): Settings => new Settings(process.env);
const toolsets = (): Option => new Option('--toolsets <list>', `only some of ${TOOLSET.values.join(',')}`);
const workspace = (): Option => new Option('--workspace <slug>', 'a workspace other than your own');

export async function runCommand(): Promise<void> {
  const program = new Command('throughline')
    .description('Maps, knowledge and cards that a team shares with its AI assistants')
    .version(VERSION);
  addServerCommands(program);
  addBackupCommands(program);
  addKeyCommands(program.command('key').description('manage keys'));
  program
    .command('password')
    .description('print a one-time link that sets a password for the web app')
    .argument('[email]', 'whose; by default your own')
    .addOption(workspace())
    .action((email, options) => printPasswordLink(new Connection(settings(), 'operator'), email, options));
  program
    .command('demo')
    .description('load a small project into a workspace of its own')
    .option('--workspace <slug>', 'the workspace to make', 'demo')
    .action(({ workspace: slug }) => loadDemo(new Connection(settings(), 'operator'), slug));
  addTransferCommands(program, () => new Connection(settings(), 'operator'), workspace);
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof StartupError || error instanceof Refusal)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('start the server')
    .option('--no-secrets', 'on a first start, print no key and no link, as suits a log that others read')
    .addOption(new Option('--background').hideHelp())
    .action((options) => serve(settings(), options));
  program
    .command('doctor')
    .description("check the settings and the data's invariants")
    .action(() => doctor(settings()));
  program
    .command('stop')
    .description('stop the server that is using the data folder')
    .action(async () => {
      const { dataDirectory } = settings();
      const stopped = await new LocalServer(dataDirectory).stop();
      console.log(stopped ? 'Stopped.' : `No Throughline is using ${dataDirectory}.`);
    });
  program
    .command('mcp')
    .description('speak MCP on stdio, starting the local server if need be')
    .addOption(toolsets())
    .option('--max-reply <bytes>', 'the longest reply, from 8000 to 80000 (default: 32000)')
    .action(async (options) => {
      const connection = new Connection(settings(), 'bridge');
      const { bridgeStdio } = await import('./stdio.js');
      await bridgeStdio(connection, options);
    });
}

function addBackupCommands(program: Command): void {
  // This is loaded on demand, so that the other commands do not wait for the database's libraries.
  const commands = (): Promise<typeof import('./backup.js')> => import('./backup.js');
  program
    .command('backup')
    .description('write all workspaces to one archive, while the server runs')
    .argument('[file]', 'or a folder; by default, a dated name in this one')
    .action(async (file) => (await commands()).backUp(new Connection(settings(), 'operator'), file));
  program
    .command('restore')
    .description('load an archive into an empty store, with no server running')
    .argument('<file>', 'from "throughline backup", or from the data folder\'s backups')
    .action(async (file) => (await commands()).restoreFrom(settings(), file));
}

function addKeyCommands(key: Command): void {
  const asOperator = (): Connection => new Connection(settings(), 'operator');
  key
    .command('create')
    .description('make a key, and print how to connect a client with it')
    .argument('[name]', 'what the key is for')
    .option('--full', 'all that the person can do, instead of an assistant key')
    .addOption(new Option('--integration', 'for CI: only reads cards and reports checks').conflicts('full'))
    .option('--read-only', 'no writes')
    .addOption(toolsets())
    .option('--board <id>', 'only this map')
    .option('--branch <id>', 'only this block and what hangs under it')
    .addOption(workspace())
    .option('--for <email>', 'for another member (admins only)')
    .option('-q, --quiet', 'print only the secret')
    .action((name, options) => createKey(asOperator(), name, options));
  key
    .command('list')
    .description('list the keys that you manage')
    .addOption(workspace())
    .action((options) => listKeys(asOperator(), options));
  key
    .command('revoke')
    .description('revoke a key, at once and for good')
    .argument('<id>', 'from "key list"')
    .addOption(workspace())
    .action((id, options) => revokeKey(asOperator(), id, options));
}
