import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from '@jest/globals';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { TestServer } from './support/server.js';
import { newStore } from './support/store.js';

slowTest('a stop does not wait for a connection that has sent nothing', async () => {
  const server = await new TestServer().start(await newStore());
  const accepted = once(server.app.getHttpServer(), 'connection');
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').resume();
  await accepted;

  const stopped = server.stop();
  try {
    await eventually(() => expect(socket.closed).toBe(true));
  } finally {
    socket.destroy();
    await stopped;
    await server.store.remove();
  }
});
