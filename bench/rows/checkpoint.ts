import { join } from 'node:path';
import { bytesOnDisk } from '../../src/undo/prune.js';
import { type Bench, type Figure, interleaved, ms, rounded, type Trial } from '../report.js';
import { bareNode, type Files, type Home, newHome, PANEMATE, run } from '../rig/home.js';
import { endReply, nextChat, proposal, scriptedOllama } from '../rig/server.js';

const FILE_BYTES = 4000;

const project = (count: number, bytes: number): Files =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `app/part${at % 25}/unit${at % 1000}/${at}.txt`,
      `${at}\n`.padEnd(bytes),
    ]),
  );
const inProject = (home: Home): Home => ({ ...home, folder: join(home.folder, 'app') });

export async function checkpoint({ runs = 21 }: Bench): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome(project(10_000, FILE_BYTES), env);
  const stored = (): number => bytesOnDisk(join(home.folder, '.local/state/panemate/undo'));
  const step =
    (command: string): Trial =>
    async () => {
      const running = run([...PANEMATE, 'ask', '--yes', 'go on'], inProject(home));
      endReply((await nextChat(chats, running)).response, proposal(command));
      const proposedAt = performance.now();
      const { at, response } = await nextChat(chats, running);
      endReply(response, { content: 'Done.' });
      await running;
      return at - proposedAt;
    };
  const change = step('echo more >> part0/unit0/0.txt');
  const first = await change();
  const storedAtFirst = stored();
  const times = await interleaved({ node: () => bareNode(home), read: step('echo more'), change }, runs);
  const growth = (stored() - storedAtFirst) / (runs + 1);

  const { took, stdout } = await run([...PANEMATE, 'check', '--', 'make'], inProject(newHome(project(100_000, 0))));
  if (!stdout.includes('cannot be undone')) throw new Error(`Past the caps, the card said: ${stdout}`);
  const { node, read } = times;
  const measured = `${ms(times.change)}; a read ${ms(read)}; the first ${ms(first)}; \`node -e 0\` ${ms(node)}`;
  return [
    {
      what: 'A later checkpoint of 10,000 files, added to a command',
      measured,
      result: (times.change - read) / node,
      limit: 5,
      unit: '×',
    },
    {
      what: 'Stored for each change of one 4 kB file there',
      measured: `the first checkpoint ${rounded(storedAtFirst / 1e6)} MB`,
      result: growth / 1000,
      limit: (3 * FILE_BYTES) / 1000,
      unit: 'kB',
    },
    {
      what: '`check` giving up on 100,000 files, start to exit',
      measured: 'one run',
      result: took,
      limit: 2000,
      unit: 'ms',
    },
  ];
}
