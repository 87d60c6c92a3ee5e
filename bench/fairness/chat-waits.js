import { setTimeout as sleep } from 'node:timers/promises';

const [WAITS, MESSAGES, TIMEOUT_SECONDS] = [200, 10, 6];

export default {
  title: '200 waits on one chat, then ten messages',
  async prepare(server) {
    const { code } = await server.rest('POST', '/chats', { title: 'Crowded' });
    const wait = () =>
      server.rest('POST', `/chats/${code}/wait`, { timeout: TIMEOUT_SECONDS }).catch((error) => {
        if (!error.message.includes('answered 429')) throw error;
      });

    return async () => {
      const waits = Promise.all(Array.from({ length: WAITS }, wait));
      for (let n = 0; n < MESSAGES; n++) {
        await sleep(300);
        await server.rest('POST', `/chats/${code}/messages`, { text: `Message ${n}` });
      }
      const accepted = (await waits).filter(Boolean);
      const delivered = accepted.flatMap(({ messages }) => messages).length;
      if (delivered !== MESSAGES) throw new Error(`${delivered} of ${MESSAGES} messages were delivered`);
      return `${accepted.length} are accepted`;
    };
  },
};
