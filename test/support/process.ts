import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from '@jest/globals';
import { newStore, type Store } from './store.js';

/** The built command, which the global set-up has brought up to date. */
export const MAIN = fileURLToPath(new URL('../../dist/main.js', import.meta.url));

/** A short-lived process would spend half its time on optimising code, and on collecting garbage. */
const SHORT_LIFE_FLAGS = [
  '--liftoff-only',
  '--no-opt',
  '--min-semi-space-size=64',
  '--max-semi-space-size=64',
  '--initial-old-space-size=256',
];

type Env = Record<string, string>;

/** One run of `throughline`. It gets only the given settings, so a developer's own never leak in. */
export class Command {
  stdout = '';
  stderr = '';
  readonly child;
  readonly ended: Promise<{ code: number | null; stdout: string; stderr: string }>;

  constructor(args: string[], env: Env, cwd?: string, nodeFlags = SHORT_LIFE_FLAGS) {
    this.child = spawn(process.execPath, [...nodeFlags, MAIN, ...args], { env, cwd });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([code]) => ({ code, stdout: this.stdout, stderr: this.stderr }));
  }

  /** Waits until its output matches, and fails if it ends first. */
  async printed(pattern: RegExp) {
    let hasEnded = false;
    while (!pattern.test(this.stdout)) {
      if (hasEnded) throw new Error(`Ended without printing ${pattern}:\n${this.stdout}${this.stderr}`);
      hasEnded = await Promise.race([once(this.child.stdout, 'data').then(() => false), this.ended.then(() => true)]);
    }
    return this.stdout.match(pattern);
  }

  kill(signal: NodeJS.Signals = 'SIGKILL') {
    this.child.kill(signal);
    return this.ended;
  }
}

/** Real processes on one store. On PostgreSQL, several servers may run on it at once. */
export class Installation {
  private readonly commands: Command[] = [];

  constructor(readonly store: Store) {}

  get folder() {
    return this.store.env.THROUGHLINE_DATA_DIR;
  }

  spawn(args: string[], env: Env = {}, nodeFlags?: string[]) {
    const command = new Command(args, { ...this.store.env, ...env }, undefined, nodeFlags);
    this.commands.push(command);
    return command;
  }

  /** A command that ends by itself, whatever its outcome. */
  run(args: string[], env: Env = {}) {
    return this.spawn(args, env).ended;
  }

  /** The output of a command that must succeed. */
  async output(args: string[], env: Env = {}) {
    const { code, stdout, stderr } = await this.run(args, env);
    if (code !== 0) throw new Error(`throughline ${args.join(' ')} ended with ${code}: ${stderr}`);
    return stdout.trim();
  }

  /** Resolves once the server is listening. One that is put under load gains from optimised code. */
  async serve(env: Env = {}, { underLoad = false } = {}) {
    const command = this.spawn(['serve'], env, underLoad ? ['--max-semi-space-size=64'] : undefined);
    const [, url] = await command.printed(/listening on (\S+)[^]*key create/);
    return Object.assign(command, { url });
  }

  /** Ends its processes, and the server that one of them may have left in the background. */
  async remove() {
    await Promise.all(this.commands.map((command) => command.kill()));
    if (existsSync(join(this.folder, 'server.log'))) await this.run(['stop']);
    await this.store.remove();
  }
}

/** Returns the way to make installations that last until the calling file or block is done. */
export function useInstallations() {
  const made: Installation[] = [];
  afterAll(() => Promise.all(made.map((installation) => installation.remove())));
  return async (options?: Parameters<typeof newStore>[0]) => {
    const installation = new Installation(await newStore(options));
    made.push(installation);
    return installation;
  };
}
