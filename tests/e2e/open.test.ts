import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { attachClient, inTerminal } from '../support/attached-client.js';
import { answer } from '../support/copilot.js';
import { testHome } from '../support/home.js';
import { missing, PANEMATE, SHELLS, which } from '../support/programs.js';
import { proposes, says, scriptedOllama } from '../support/scripted-ollama.js';
import { enterCommand, startShell } from '../support/shells.js';
import { observers, QUIET_FISH } from '../terminal/copilot-pane/stage.js';

const loadingLine = (what) => execFileSync(process.execPath, [PANEMATE, 'init', what], { encoding: 'utf8' });
const sent = (ollama, index) => JSON.stringify(ollama.requests[index].messages);

/** Only the shell knows where Ollama is, so a copilot that answers has the shell's exports. */
async function start(shell, replies) {
  const ollama = await scriptedOllama(replies);
  const rc = `${loadingLine(shell)}export OLLAMA_HOST=${ollama.url}`;
  const tmux = await startShell(shell, { hooks: false, rc, config: loadingLine('tmux') });
  const client = await attachClient(tmux);
  const { copilotIds, state } = observers(tmux);
  async function copilot() {
    await expect.poll(copilotIds).toHaveLength(1);
    const pane = tmux.pane(copilotIds()[0]);
    await pane.waitFor('scripted:1b');
    return pane;
  }
  async function keyTo(pane) {
    client.pressKey();
    await expect.poll(client.activePane).toBe(pane.id);
  }
  return { ...tmux, ollama, client, copilot, keyTo, state };
}

for (const shell of SHELLS) {
  describe.skipIf(missing('tmux', shell))(shell, () => {
    test('the key keeps the conversation, and /quit leaves tmux as it was', async () => {
      const { first, client, copilot, keyTo, state, ollama } = await start(shell, [says('First.'), says('Second.')]);
      const before = state();
      client.pressKey();
      const pane = await copilot();
      client.type('one question\r');
      await pane.waitFor('First.');
      await keyTo(first);
      await keyTo(pane);
      client.type('another\r');
      await pane.waitFor('Second.');
      expect(sent(ollama, 1)).toMatch(/one question.*First\..*another/);
      client.type('/quit\r');
      await expect.poll(state).toEqual(before);
      expect(first.format('#{pane_pipe}')).toBe('0');
    });

    test('`ai` asks about the command before it, and later reaches the hidden copilot', async () => {
      const { first, copilot, keyTo, ollama } = await start(shell, [says('It is absent.'), says('Nothing.')]);
      await enterCommand(first, 'ls absent-file');
      first.enter('ai why did that fail');
      const pane = await copilot();
      await pane.waitFor('It is absent.');
      expect(sent(ollama, 0)).toMatch(/ls absent-file.*No such file/);
      expect(sent(ollama, 0)).not.toContain('ai why');
      await keyTo(first);
      first.enter('ai');
      await first.waitFor('ai>');
      first.enter("what's in #{pane_id}; then?");
      await pane.waitFor('Nothing.');
      expect(sent(ollama, 1)).toContain("what's in #{pane_id}; then?");
    });

    test('outside tmux, one command gives a shell in which an approved command runs', async () => {
      const ollama = await scriptedOllama([proposes('mkdir made && cd made'), says('All done.')]);
      const { home, env: homeEnv } = testHome(QUIET_FISH);
      const env = { ...homeEnv, SHELL: which(shell), OLLAMA_HOST: ollama.url, HISTFILE: '/dev/null' };
      const terminal = await inTerminal([process.execPath, PANEMATE, 'open', 'make a folder'], { env, cwd: home });
      onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env }));
      const run = (...args) => spawnSync('tmux', args, { env, encoding: 'utf8' }).stdout;
      const screen = () => run('capture-pane', '-pJ', '-t', '%1');
      await expect.poll(screen).toContain('waiting for your answer');
      terminal.type('y\r');
      await expect.poll(screen).toContain('All done.');
      expect(run('display-message', '-p', '-t', '%0', '#{pane_current_path}')).toBe(`${home}/made\n`);
    });
  });
}

describe.skipIf(missing('tmux', 'bash'))('when the target closes', () => {
  test('a hidden copilot goes too, and so does tmux', async () => {
    const { first, client, copilot, keyTo, socket, home } = await start('bash', []);
    client.pressKey();
    await copilot();
    await keyTo(first);
    client.type('exit\r');
    await expect.poll(() => spawnSync('tmux', ['-S', socket, 'has-session']).status).toBe(1);
    expect(readdirSync(home).filter((name) => /^panemate-\w{6}$/.test(name))).toEqual([]);
  });

  test('one that shows says so', async () => {
    const { first, client, copilot } = await start('bash', []);
    client.pressKey();
    const pane = await copilot();
    first.enter('exit');
    await pane.waitFor(`The pane ${first.id} has closed`);
  });
});

test.skipIf(missing('bash'))('`ask` lets the user answer the prompt of an approved command', async () => {
  const ollama = await scriptedOllama([proposes('read -p "Name? " name; echo "hello $name"'), says('Greeted.')]);
  const { home, env: homeEnv } = testHome();
  const env = { ...homeEnv, SHELL: which('bash'), OLLAMA_HOST: ollama.url };
  const script = 'before=$(stty -g); "$@"; echo "status $?"; [ "$before" = "$(stty -g)" ] && echo restored; read _';
  const terminal = await inTerminal(['sh', '-c', script, 'sh', process.execPath, PANEMATE, 'ask', '--yes', 'greet'], {
    env,
    cwd: home,
  });
  await expect.poll(terminal.printed).toMatch(/Name\? $/);
  terminal.type('world\r');
  await expect.poll(terminal.printed).toMatch(/hello world.*Greeted\..*status 0\s+restored/s);
  expect(sent(ollama, 1)).toContain('hello world');
});

test.skipIf(missing('tmux', 'sh'))('a shell with no hooks gets a notice, and a card that runs', async () => {
  const ollama = await scriptedOllama([proposes('echo "wrapped $((6 * 7))"'), says('All done.')]);
  const tmux = await startShell('sh', { env: { OLLAMA_HOST: ollama.url } });
  tmux.first.enter(`'${process.execPath}' '${PANEMATE}'`);
  await expect.poll(tmux.paneIds).toHaveLength(2);
  const pane = tmux.pane(tmux.paneIds()[1]);
  await pane.waitFor('This sh has no hooks');
  pane.enter('multiply');
  await pane.waitFor('only if a shell prompt is waiting');
  await answer(tmux, pane, 'y');
  await pane.waitFor('All done.');
  expect(sent(ollama, 1)).toContain('wrapped 42');
});
