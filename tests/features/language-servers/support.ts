import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { converse } from '../../support/conversation.js';
import { writeFiles } from '../../support/home.js';
import { ROOT } from '../../support/programs.js';
import { calls, says } from '../../support/scripted-ollama.js';

/** A server that notes its start, and then behaves as its project's file `mood` says. */
const UNRULY = `#!/bin/sh
echo $$ >> "$HOME/pids"
env > "$HOME/server-env"
case $(cat mood) in
  hangs) trap '' TERM HUP; sleep 600 & echo $! >> "$HOME/pids"; wait ;;
  crashes) echo 'out of memory' >&2; exit 3 ;;
  babbles) printf 'Welcome\\r\\n\\r\\n'; sleep 600 ;;
  floods) yes >&2 ;;
  *) exec node '${ROOT}/node_modules/typescript/bin/tsc' --lsp --stdio ;;
esac
`;

export function writeProgram(folder, name, text) {
  writeFiles(folder, { [name]: text });
  chmodSync(join(folder, name), 0o755);
}

export function installUnruly(folder, mood) {
  writeFiles(folder, { mood, 'node_modules/typescript/package.json': '{"version": "7.0.0"}' });
  writeProgram(folder, 'node_modules/.bin/tsc', UNRULY);
}

/** As npm would, from this checkout's packages. */
export function installReal(folder) {
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  for (const name of ['tsc', 'pyright-langserver'])
    symlinkSync(join(ROOT, 'node_modules/.bin', name), join(folder, 'node_modules/.bin', name));
}

export function startedIn(home) {
  const path = join(home, 'pids');
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean).map(Number) : [];
}

/** A session in a project, whose cards are all approved. `call` makes one call in a turn, and gives its output. */
export async function inProject(project, { mood, trusts = true, wait = 60, files, replies = [], ...options } = {}) {
  const script = [...replies];
  const talk = await converse(
    Array.from({ length: 80 }, () => () => script.shift() ?? says('Done.')),
    {
      project,
      files: { '.config/panemate/config.toml': `language_server_wait = ${wait}\n`, ...files },
      answers: Array(80).fill('approve'),
      ...options,
    },
  );
  if (mood) installUnruly(talk.cwd, mood);
  else installReal(talk.cwd);
  if (trusts) await talk.slash('/trust');
  async function call(name, args) {
    talk.conversation.thread.addTools([name]);
    script.push(calls(name, args));
    await talk.conversation.send('go');
    return talk.of('tool_result').at(-1).output;
  }
  return {
    ...talk,
    call,
    find: (name, path) => call('find_symbol', { name, path }),
    edit: (path, old_text, new_text) => call('edit_file', { path, old_text, new_text }),
    notices: () => talk.of('notice').map(({ message }) => message),
  };
}
