import { currentEnvironment, takeVariable } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import { localHost } from '../../session/host.js';
import { randomText } from '../../ui/http/credentials.js';
import { startServer } from '../../ui/http/server.js';
import { EXIT } from '../exit-status.js';

export interface ServeFlags {
  port: string;
}

export async function serve({ port }: ServeFlags): Promise<number> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new Failure('usage', `--port takes a number from 0 to 65535, not ${JSON.stringify(port)}.`);
  // With the token, a command could answer its own cards.
  const given = takeVariable('PANEMATE_SERVE_TOKEN')?.trim() || undefined;
  if (given && /[^ -~]/.test(given))
    throw new Failure('usage', 'PANEMATE_SERVE_TOKEN must be printable ASCII, since it is sent in a header.');
  const environment = currentEnvironment();
  // A fault in them is told now, and not to the first client.
  loadSettings(environment);
  const token = given ?? randomText(24);
  const stopped = new Promise((resolve) => {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, resolve);
  });
  const server = await startServer({
    host: localHost(environment, process.cwd(), token),
    environment,
    port: Number(port),
    token: { value: token, isUsers: given !== undefined },
    onNewLink: (link) => process.stdout.write(`That link has lapsed. To sign in another browser: ${link}\n`),
  });
  const forPrograms = given ? 'the one in PANEMATE_SERVE_TOKEN' : token;
  process.stdout.write(
    `Listening on ${new URL(server.link()).origin}\nOpen this link to sign in: ${server.link()}\nThe token for programs: ${forPrograms}\n` +
      'Whoever has either can run commands as you. Ctrl-C stops the server.\n',
  );
  await stopped;
  await server.close();
  return EXIT.done;
}
