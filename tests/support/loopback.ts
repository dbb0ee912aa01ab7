import { createServer } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** An HTTP server on loopback that ends with the test. */
export async function serve(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, port: server.address().port, url: `http://127.0.0.1:${server.address().port}` };
}

/** A proxy that leads every tunnel to the loopback server at `url`, whatever host it is asked for. */
export async function serveProxy({ url }) {
  const { server, port } = await serve(() => {});
  const asked = [];
  server.on('connect', (request, client) => {
    asked.push({ target: request.url, login: request.headers['proxy-authorization'] });
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [client, far]) socket.on('error', () => {});
    onTestFinished(() => void client.destroy());
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(far).pipe(client);
  });
  return { host: `127.0.0.1:${port}`, asked };
}

/** A loopback port that nothing listens on. */
export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
