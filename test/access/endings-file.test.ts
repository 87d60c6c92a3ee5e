/** @cheapHashes */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { expect, jest } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { useRestorableServer } from '../support/restoring.js';

const { server, start, endingsFile, now, statusOf, takeBackup, goBackTo, connectByOAuth } = useRestorableServer();

slowTest('a file that has gone is made again, and only its owner may read it', async () => {
  const team = await server.team();
  const revokeAKey = async () => {
    const { keyId } = await team.key();
    await team.admin.rest('DELETE', `/keys/${keyId}`);
    await eventually(() => expect(fs.readFileSync(endingsFile(), 'utf8')).toContain(keyId));
  };
  await revokeAKey();
  fs.rmSync(endingsFile());
  await revokeAKey();
  expect(fs.statSync(endingsFile()).mode & 0o777).toBe(0o600);
});

slowTest(
  'restores in any order end only what ended after their own backup, with all that follows from it',
  async () => {
    const team = await server.team();
    const [member, issuer, revoked] = [await team.member(), await team.member('admin'), await team.key()];
    const earlier = await takeBackup();
    await team.admin.rest('DELETE', `/members/${member.userId}`);
    await team.admin.rest('POST', '/members', { email: member.email });
    const returned = await team.key({ userId: member.userId, kind: 'full' });
    const { secret } = await issuer.rest('POST', '/keys', { name: 'Issued', userId: member.userId });
    const later = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    const clients = [member, returned, revoked, new Client(server.url, secret)];
    const statuses = () => Promise.all(clients.map((client) => statusOf(client)));

    // As an editor saves it, after a crash has cut a line short.
    const edit = (endings: string) => `\uFEFF${endings}\n{"id":"0\n${endings}`.replaceAll('\n', '\r\n');
    expect(await goBackTo(earlier, { edit })).toMatch(/1 line of it cannot be read/);
    expect(await statuses()).toEqual([401, 401, 401, 401]);
    await now(team.admin).rest('DELETE', `/members/${issuer.userId}`);
    await goBackTo(later);
    expect(await statuses()).toEqual([401, 200, 401, 401]);
  },
  120_000,
);

slowTest(
  'the first instance to start needs no file',
  async () => {
    const team = await server.team();
    const revoked = await team.key();
    const archive = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    await goBackTo(archive, { beforeStart: () => fs.rmSync(endingsFile()) });
    expect(await statusOf(revoked)).toBe(401);
  },
  120_000,
);

slowTest(
  "a file that is copied in late counts from the next start, apart from another store's later endings",
  async () => {
    const team = await server.team();
    const [revoked, kept] = [await team.key(), await team.key()];
    const archive = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    const oldFile = endingsFile();
    expect(await goBackTo(archive, { edit: () => '' })).toMatch(/work as they did at the backup.*copy/);
    expect(await statusOf(revoked)).toBe(200);

    await server.stop();
    const endings = fs.readFileSync(oldFile, 'utf8');
    const last = JSON.parse(endings.split('\n').at(-1));
    const elsewhere = { ...last, id: randomUUID(), at: new Date(), itemId: kept.keyId };
    fs.writeFileSync(endingsFile(), `${endings}\n${JSON.stringify(elsewhere)}\n{`);
    const warn = jest.spyOn(Logger.prototype, 'warn').mockImplementation(() => {});
    await start();
    expect([await statusOf(revoked), await statusOf(kept)]).toEqual([401, 200]);
    expect(warn.mock.calls.join()).toMatch(/1 line of .* cannot be read.*Applied 1 ending of access/);
  },
  120_000,
);

slowTest("a start drops all but a connection's latest spent token from the file, and no other line", async () => {
  const lines = () => fs.readFileSync(endingsFile(), 'utf8').trim().split('\n');
  const { first, refresh } = await connectByOAuth(await server.team());
  await server.stop();
  await start();
  await refresh(first);
  await server.stop();
  fs.appendFileSync(endingsFile(), '\n{"cut');
  const before = lines();
  const { itemId } = JSON.parse(before.at(-2));
  const [replaced] = before.filter((line) => line.includes(itemId)).slice(0, -1);
  expect(replaced).toContain('token');

  await start();
  await eventually(() => expect(lines()).toEqual(before.filter((line) => line !== replaced)));
  expect(fs.statSync(endingsFile()).mode & 0o777).toBe(0o600);
});
