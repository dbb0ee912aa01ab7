import { againstNode, type Bench, type Figure, interleaved, type Trial } from '../report.js';
import { bareNode, type Home, newHome, PANEMATE, run, SETTINGS } from '../rig/home.js';
import { endReply, nextChat, scriptedOllama } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';

export async function startUp({ runs = 21 }: Bench): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome({ 'build/out.txt': 'built', 'notes.txt': 'a\n' }, env);
  const configured = newHome({ [SETTINGS]: 'max_steps = 30' }, env);
  const terminal = await Terminal.start(home);
  await terminal.enter('cta notes.txt');

  const toRequest =
    (args: string[], place: Home = home): Trial =>
    async () => {
      const running = run([...PANEMATE, ...args], place);
      const { at, response } = await nextChat(chats, running);
      endReply(response, { content: 'ls -S' });
      return at - (await running).startedAt;
    };
  const toExit =
    (args: string[], expected: string, place: Home = home): Trial =>
    async () => {
      const { took, stdout } = await run([...PANEMATE, ...args], place);
      if (!stdout.startsWith(expected)) throw new Error(`panemate ${args.join(' ')} printed: ${stdout}`);
      return took;
    };
  const trials = {
    node: () => bareNode(home),
    '`ask`, start to request': toRequest(['ask', 'what fills this disk?']),
    '`ask` with a config.toml, start to request': toRequest(['ask', 'what fills this disk?'], configured),
    '`cmd`, start to request': toRequest(['cmd', 'list the files by size']),
    '`cmd` with a config.toml, start to request': toRequest(['cmd', 'list the files by size'], configured),
    '`check` of a read, start to exit': toExit(['check', '--', 'grep -c a notes.txt | sort'], 'read'),
    '`check` with a preview, start to exit': toExit(['check', '--', 'mv notes.txt build/'], 'change'),
    '`fix --print` by a rule, start to exit': toExit(['fix', '--print'], 'cat notes.txt', terminal.inside),
  };
  const { node, ...times } = await interleaved(trials, runs);
  return Object.entries(times).map(([what, time]) => againstNode(what, time, node, 3));
}
