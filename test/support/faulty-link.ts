import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

type Condition = 'up' | 'down' | 'silent';

/** A loopback proxy in front of a test's own service, which can drop connections or swallow what is sent. */
export async function faultyLink(target: string, condition: Condition) {
  const { hostname, port } = new URL(target);
  const sockets = new Set<Socket>();
  const proxy = createServer((near) => {
    if (condition === 'down') return void near.destroy();
    const far = connect(Number(port), hostname);
    sockets.add(near);
    near.on('data', (bytes) => condition === 'up' && far.write(bytes));
    far.pipe(near);
    for (const socket of [near, far]) socket.on('error', () => {}).on('close', () => (near.destroy(), far.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');

  function set(next: Condition) {
    condition = next;
    if (next !== 'silent') for (const socket of sockets) socket.destroy();
  }
  return {
    url: Object.assign(new URL(target), { host: `127.0.0.1:${(proxy.address() as AddressInfo).port}` }).href,
    set,
    close: () => (set('down'), proxy.close()),
  };
}
