import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noSandbox } from '../eval/support.js';
import { commandLine } from '../support/cli.js';
import { scratchFolder } from '../support/home.js';
import { missing, PANEMATE, SHELLS, which } from '../support/programs.js';
import { proposes, says, scriptedOllama } from '../support/scripted-ollama.js';
import { enterCommand, startShell } from '../support/shells.js';

const RUN = `'${process.execPath}' '${PANEMATE}'`;
const env = { SHELL: '/bin/bash' };
const read = (home, name) => readFileSync(join(home, name), 'utf8');

describe.skipIf(missing('tmux', ...SHELLS))('setup', () => {
  test.skipIf(noSandbox)('grades, tests the installed model and adds each line once; uninstall undoes it', async () => {
    const files = { '.bashrc': 'alias l=ls', '.config/tmux/tmux.conf': 'set -g mouse on\n' };
    const replies = [says('Monday.'), proposes('wc -l server.log'), says('437.')];
    const { run, home } = await commandLine(replies, { files, env });
    const first = await run(['setup', '--yes']);
    expect(first.status).toBe(0);
    expect(first.stdout).toMatch(/A login bash.*type `ai`/s);
    expect(first.stdout).toMatch(/GiB of RAM.*scripted:1b +1\.0 GB +fits +installed.*tokens a second.*It passed/s);
    expect((await run(['setup', '--yes', '--no-test'])).stdout.match(/loads panemate already/g)).toHaveLength(2);
    for (const name of Object.keys(files)) expect(read(home, name).match(/added by panemate/g)).toHaveLength(1);

    expect((await run(['uninstall', '--yes'])).stdout).toContain('It is kept');
    for (const [name, text] of Object.entries(files)) expect(read(home, name)).toBe(text);
    expect(existsSync(join(home, '.local/state/panemate'))).toBe(true);
    await run(['uninstall', '--delete-data']);
    expect(readdirSync(join(home, '.local/state'))).toEqual([]);
  });

  test('with no terminal and no --yes changes no file', async () => {
    const { run, home } = await commandLine([], { env });
    expect(await run(['setup', '--no-model'])).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('setup --yes'),
    });
    expect(readdirSync(home)).toEqual([]);
  });

  test('names `ai` only where a shell has it, and leaves a tmux key that is taken', async () => {
    const { run, home } = await commandLine([], { files: { '.tmux.conf': 'bind a send-prefix\r\n' } });
    const { stdout } = await run(['setup', '--yes', '--no-model', '--no-shell']);
    expect(stdout).toMatch(/your own binding of that key, `send-prefix`.*Done\. Type `panemate`/s);
    expect(read(home, '.tmux.conf')).toBe('bind a send-prefix\r\n');
  });

  test('uninstall deletes nothing that a link leads to, and says so', async () => {
    const { run, home } = await commandLine([], { files: { 'dotfiles/config.toml': '', '.config/other': '' } });
    symlinkSync('../dotfiles', join(home, '.config/panemate'));
    expect((await run(['uninstall', '--delete-data'])).stdout).toContain(`a link led to: ${home}/dotfiles`);
    expect([readdirSync(join(home, '.config')), read(home, 'dotfiles/config.toml')]).toEqual([['other'], '']);
  });

  test('goes on after a step that fails', async () => {
    const { run, home } = await commandLine([], { env });
    mkdirSync(join(home, '.bashrc'));
    const { status, stdout } = await run(['setup', '--yes', '--no-model']);
    expect([status, existsSync(join(home, '.tmux.conf'))]).toEqual([1, true]);
    expect(stdout).toContain(`Cannot read ${home}/.bashrc`);
  });

  test('--model goes above the sections of the settings, and never over a model of yours', async () => {
    const files = { '.config/panemate/config.toml': '[ollama]\nnum_ctx = 4096\n' };
    const { run, home } = await commandLine([], { files, models: [{ name: 'one:1b' }, { name: 'two:1b' }] });
    const choose = (model) => run(['setup', '--yes', '--no-test', '--no-shell', '--no-tmux', '--model', model]);
    await choose('two:1b');
    expect((await choose('one:1b')).stdout).toContain('set `model = "one:1b"`');
    expect(read(home, '.config/panemate/config.toml')).toBe('model = "two:1b"\n[ollama]\nnum_ctx = 4096\n');
  });

  test.each(SHELLS)('at a %s prompt asks for each line, and doctor sees the difference', async (shell) => {
    const { url } = await scriptedOllama();
    const { first, home } = await startShell(shell, { hooks: false, env: { OLLAMA_HOST: url } });
    await enterCommand(first, `${RUN} doctor`);
    expect(first.history()).toMatch(
      new RegExp(`! tmux key.*✗ hooks +not loaded in this ${shell}\\s+Run .panemate setup`, 's'),
    );
    first.enter(`${RUN} setup --no-model --shell ${shell}`);
    for (const file of [/(rc|fish)\? \[Y\/n\]/, /tmux\.conf\? \[Y\/n\]/]) {
      await first.waitFor(file);
      first.enter('yse');
      await first.waitFor(new RegExp(`${file.source} yse\\s.*\\[Y/n\\]`, 's'));
      first.enter('y');
    }
    await first.waitFor(/The key works now.*ready\$/s);
    await enterCommand(first, `exec ${shell}`);
    await enterCommand(first, `${RUN} doctor`);
    expect(first.history()).toMatch(/✓ tmux key +prefix a\s+✓ hooks/);

    first.enter(`${RUN} uninstall`);
    await first.waitFor('Delete it for good? [y/N]');
    first.enter('');
    await first.waitFor('It is kept');
    expect(read(home, '.tmux.conf')).toBe('');
  });
});

describe.skipIf(missing('tmux'))('doctor --json', () => {
  const examine = async (options, prepare = () => {}) => {
    const line = await commandLine([], options);
    prepare(line);
    const { status, stdout } = await line.run(['doctor', '--json']);
    const report = JSON.parse(stdout);
    return { status, stdout, ...Object.fromEntries(report.checks.map((check) => [check.name, check])) };
  };

  test('tells what the model can do, and names keys without showing them', async () => {
    const models = [{ name: 'old:1b', capabilities: ['completion'], contextLength: 2048 }];
    const found = await examine({ models, env: { GEMINI_API_KEY: 'hidden-words' } });
    expect(found).toMatchObject({
      ollama: { status: 'ok' },
      terminal: { status: 'ok' },
      state: { status: 'ok' },
      model: { detail: 'old:1b' },
      capabilities: { status: 'warning' },
      window: { status: 'warning', detail: expect.stringContaining('2048') },
      gpu: { detail: expect.stringContaining('1.0 GB') },
      keys: { detail: 'GEMINI_API_KEY' },
    });
    expect(found.stdout).not.toContain('hidden-words');
  });

  test('runs a command on the server that the user is in, and leaves nothing there', async () => {
    const tmux = await startShell('sh', { config: 'set -g remain-on-exit on' });
    tmux.run('set-option', 'destroy-unattached', 'off', ';', 'set-option', '-g', 'destroy-unattached', 'on');
    const found = await examine({ env: { TMUX: tmux.env.TMUX } });
    expect(found).toMatchObject({ tmux: { detail: tmux.first.format('#{version}') }, commands: { status: 'ok' } });
    expect([tmux.paneIds(), tmux.run('list-buffers')]).toEqual([[tmux.first.id], '']);
    expect(tmux.run('split-window', '-PF', '#{pane_id}')).toBe('%2');
  });

  test('sees a tmux that turns control bytes into text', async () => {
    const folder = scratchFolder();
    const real = which('tmux');
    const script = `#!/bin/sh\ncase "$*" in *load-buffer*) tr '\\005\\025' EU | ${real} "$@";; *) exec ${real} "$@";; esac`;
    writeFileSync(join(folder, 'tmux'), script, { mode: 0o755 });
    const found = await examine({ env: { PATH: `${folder}:${process.env.PATH}` } });
    expect(found).toMatchObject({ status: 1, tmux: { status: 'ok' }, commands: { status: 'failed' } });
  });

  test.each([
    ['ollama', { env: { OLLAMA_HOST: '127.0.0.1:1' } }, 'ollama serve'],
    ['ollama', { version: '0.11.4' }, '0.12.6 or later'],
    ['model', { models: [] }, 'ollama pull'],
    ['tmux', { env: { PATH: '/nowhere' } }, 'Install it'],
    ['state', { files: { '.local/state/panemate': 'a file' } }, 'Move it away'],
    ['state', { env: { XDG_STATE_HOME: '/dev/null/state' } }, 'XDG_STATE_HOME'],
    ['settings', { files: { '.config/panemate/config.toml': 'modle = "x"' } }, 'Did you mean `model`'],
  ])('gives the cure for a failure of %s', async (name, options, cure) => {
    const found = await examine(options);
    expect(found).toMatchObject({ status: 1, [name]: { status: 'failed', cure: expect.stringContaining(cure) } });
  });

  test('finds keys that others can read', async () => {
    const found = await examine({}, ({ home }) => {
      mkdirSync(join(home, '.config/panemate'), { recursive: true });
      writeFileSync(join(home, '.config/panemate/secrets.json'), '{}');
      chmodSync(join(home, '.config/panemate/secrets.json'), 0o644);
    });
    expect(found['file modes']).toMatchObject({
      status: 'failed',
      cure: expect.stringMatching(/chmod go-rwx .*secrets\.json/),
    });
  });
});
