import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listLearntFixes } from '../../src/store/learnt-fixes.js';
import { commandLine, lastMessage } from '../support/cli.js';
import { shellWithCopilot, withEnter } from '../support/copilot.js';
import { missing, PANEMATE, SHELLS } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

const STATE = '.local/state/panemate';
const BUILD = { 'build.sh': 'test -e settings.ini || { echo "error: no settings" >&2; exit 4; }; echo built' };
const lastRow = (pane) => pane.screen().trimEnd().split('\n').at(-1);
const showsLine = (pane, line) => expect.poll(() => lastRow(pane)).toBe(`ready$ ${line}`.trimEnd());

/** Answers the card that has the keyboard, and waits until it has gone. */
async function answer(pane, keys) {
  await expect.poll(() => lastRow(pane)).toMatch(/›/);
  const card = pane.history();
  expect(pane.screen().trimEnd().split('\n').slice(-2).join()).not.toContain('[a]');
  pane.type(withEnter(keys));
  await expect.poll(pane.history).not.toBe(card);
}

async function fix(pane, keys = 'y') {
  pane.enter('fix');
  await answer(pane, keys);
  await showsLine(pane, '');
}

const OWN_KEYS = {
  bash: `bind -x '"\\ek": READLINE_LINE=mine READLINE_POINT=4'; bind '"\\C-xk": "!"'; PANEMATE_EXPLAIN_KEY='alt-k ctrl-g'`,
  zsh: `bindkey -s '\\ek' mine '^Xk' '!'; PANEMATE_EXPLAIN_KEY='alt-k ctrl-g'`,
  fish: `bind \\ek 'commandline mine'; bind \\cxk 'commandline -i !'; set PANEMATE_EXPLAIN_KEY alt-k ctrl-g`,
};

for (const program of SHELLS) {
  describe.skipIf(missing('tmux', 'git', program))(program, () => {
    test('the key turns a wish into a command, and gives the line back when there is none', async () => {
      let release = () => {};
      const held = (reply) => () => new Promise((resolve) => (release = () => resolve(reply)));
      const replies = [
        held(proposes('touch "made!"')),
        held([]),
        says('No.'),
        says('No.'),
        proposes('rm -rf ~'),
        proposes('rm -rf /'),
      ];
      const { shell, ollama, home } = await shellWithCopilot(program, replies);
      shell.type(`make what's "$HOME" * (made)\x1bk`);
      await expect.poll(() => ollama.requests.length).toBe(1);
      expect(lastMessage(ollama.requests[0])).toBe(`make what's "$HOME" * (made)`);
      expect(ollama.requests[0].messages[0].content).toContain(`one ${program} command`);
      shell.type('\r');
      release();
      await showsLine(shell, 'touch "made!"');
      expect(existsSync(join(home, 'made!'))).toBe(false);

      shell.type('\x15second wish\x18k');
      await shell.waitFor('reading');
      await expect.poll(() => ollama.requests.length).toBe(2);
      shell.type('\x03');
      await expect.poll(() => shell.format('#{cursor_x}')).toBe('18');
      await showsLine(shell, 'second wish');
      shell.type('\x1bk');
      await shell.waitFor('gave no command');
      await showsLine(shell, 'second wish');
      shell.type('\x1bk');
      await showsLine(shell, 'rm -rf ~');
      expect(shell.screen()).toContain('danger: ');
      shell.type(`\x15${'a long wish '.repeat(30)}\x1bk`);
      await showsLine(shell, 'rm -rf /');
      expect(shell.history().match(/danger: /g)).toHaveLength(2);
    });

    test('the key gives the next command for the same wish, until the line is edited', async () => {
      const replies = ["echo 'a b'", "echo 'a b'", 'echo c', 'echo d', 'echo e'].map(proposes);
      const { shell, ollama } = await shellWithCopilot(program, replies);
      shell.type('say it');
      for (const line of ["echo 'a b'", 'echo c', 'echo d']) {
        shell.type('\x1bk');
        await showsLine(shell, line);
      }
      expect(ollama.requests[3].messages.slice(1, 3)).toMatchObject([
        { content: 'say it' },
        { content: '```bash\necho c\n```' },
      ]);
      shell.type('d\x1bk');
      await showsLine(shell, 'echo e');
      expect(lastMessage(ollama.requests[4])).toBe('echo dd');
    });

    test("the user's own keys stay, and a named key explains the line", async () => {
      const { shell } = await shellWithCopilot(program, [says('It sums sizes.')], { rc: OWN_KEYS[program] });
      expect(shell.history()).toContain('alt-k is left alone');
      shell.type('\x1bk\x18k');
      await showsLine(shell, 'mine!');
      shell.type('\x15du -s\x07');
      await shell.waitFor(/read: .*\n.*It sums sizes\./);
      await showsLine(shell, 'du -s');
    });

    test('`fix` needs no model, runs in the calling shell and enters its history', async () => {
      const { shell, ollama } = await shellWithCopilot(program, [], { files: { 'my projects/a': '' } });
      ollama.close();
      // fish 3 merges no history in the second that it started.
      const second = () => Math.floor(Date.now() / 1000);
      if (program === 'fish') await expect.poll(second).toBeGreaterThan(second());
      await enterCommand(shell, 'cd "my porjects"');
      await fix(shell);
      expect(shell.format('#{pane_current_path}')).toMatch(/my projects$/);
      expect(shell.screen()).toMatch(/ read · \S+@/);
      shell.press('Up');
      await showsLine(shell, 'cd my\\ projects');
      shell.type('\x15');
      await enterCommand(shell, 'fix');
      expect(shell.screen()).toContain('`cd my\\ projects`, succeeded');

      await enterCommand(shell, 'gti stauts');
      await fix(shell);
      await enterCommand(shell, 'fix --print');
      expect(shell.screen()).toContain('fix --print\ngit status\n');

      await enterCommand(shell, 'gti log | cat');
      await enterCommand(shell, 'fix --print');
      expect(shell.screen()).toContain('fix --print\ngit log | cat\n');

      await enterCommand(shell, 'git brnach');
      await enterCommand(shell, 'fxi');
      await enterCommand(shell, 'fix --print');
      expect(shell.screen()).toContain('fix --print\ngit branch\n');

      if (program !== 'zsh') return;
      await enterCommand(shell, 'echo shop[dev]');
      await fix(shell);
      expect(shell.screen()).toContain('\nshop[dev]\n');
    });
  });
}

describe.skipIf(missing('tmux', 'bash'))('fix', () => {
  test("a model's repair is audited, can be undone, and is then known with no model", async () => {
    const repair = 'touch settings.ini';
    const { shell, ollama, home } = await shellWithCopilot('bash', [proposes(repair)], { files: BUILD });
    await enterCommand(shell, 'sh build.sh');
    await fix(shell);
    expect(lastMessage(ollama.requests[0])).toContain('$ sh build.sh\nerror: no settings\n[exit code 4]');
    expect(shell.screen()).toContain('can be undone');
    const audit = readFileSync(join(home, STATE, 'audit.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map(JSON.parse);
    expect(audit).toMatchObject([{ command: repair, asked: true }, { choice: 'approve' }, { status: 'ok' }]);

    ollama.close();
    await enterCommand(shell, `'${process.execPath}' '${PANEMATE}' undo`);
    expect(existsSync(join(home, 'settings.ini'))).toBe(false);
    await enterCommand(shell, 'sh ./build.sh');
    await enterCommand(shell, 'fix --print');
    expect(shell.screen()).toContain(`fix --print\n${repair}\n`);
  });

  test('outside tmux it offers a rerun, and a dangerous repair takes a typed yes', async () => {
    const files = { 'count.sh': 'echo run >> runs; echo "error: stale cache" >&2; exit 1', 'work/a': '' };
    const options = { files, rc: "unset TMUX TMUX_PANE; alias tidy='rm -rf'" };
    const { shell, ollama, home } = await shellWithCopilot('bash', [proposes('tidy work')], options);
    const runs = () => readFileSync(join(home, 'runs'), 'utf8');
    await enterCommand(shell, 'sh count.sh');
    await fix(shell, 'n');
    expect(shell.screen()).toContain('No output of the command was seen');
    expect([runs(), ollama.requests.length]).toEqual(['run\n', 0]);

    shell.enter('fix');
    await answer(shell, 'y');
    await shell.waitFor('type yes to run');
    expect(runs()).toBe('run\nrun\n');
    expect(lastMessage(ollama.requests[0])).toContain('error: stale cache');
    expect(existsSync(join(home, 'work'))).toBe(true);
    await answer(shell, 'yes\r');
    await showsLine(shell, '');
    expect(existsSync(join(home, 'work'))).toBe(false);
    expect(listLearntFixes(join(home, STATE))).toMatchObject([{ error: ['error: stale cache'], repair: 'tidy work' }]);
  });

  test('knows a repair that was approved in the pane', async () => {
    const replies = [proposes('touch settings.ini'), says('Mended.')];
    const { shell, ollama, open } = await shellWithCopilot('bash', replies, { files: BUILD });
    await enterCommand(shell, 'sh build.sh');
    const pane = await open();
    pane.enter('why did that fail?');
    await pane.answer('y');
    await pane.waitFor('Mended.');
    ollama.close();
    await enterCommand(shell, 'rm settings.ini');
    await enterCommand(shell, 'sh build.sh');
    await enterCommand(shell, 'fix --print');
    expect(shell.screen()).toContain('fix --print\ntouch settings.ini\n');
  });

  test('a model that repeats the failed command is shown that, and --print warns of a danger', async () => {
    const restart = proposes('kubectl --context prod rollout restart deploy/api');
    const replies = [proposes('sh build.sh'), proposes('rm -rf ~'), [], proposes('sh build.sh'), restart];
    const { shell, ollama } = await shellWithCopilot('bash', replies, { files: BUILD, rc: 'kubectl() { :; }' });
    await enterCommand(shell, 'sh build.sh');
    await enterCommand(shell, 'fix --print');
    expect(ollama.requests[1].messages.at(-2)).toMatchObject({ role: 'assistant', content: 'sh build.sh' });
    expect(shell.screen()).toMatch(/danger: .*\nrm -rf ~\n/);
    await enterCommand(shell, 'fix --print');
    expect(lastMessage(ollama.requests[3])).toContain('in a code block');
    expect(shell.screen()).toContain('found no repair');
    await enterCommand(shell, 'sh build.sh');
    await enterCommand(shell, 'fix --print');
    expect(shell.screen()).toContain('danger: changes production');
  });

  test("a model's repair that drops --dry-run is sent back and never offered, and any other loss is told", async () => {
    const [real, trial] = ['sh build.sh --fresh', 'sh build.sh --fresh --dry-run'];
    const replies = [real, real, real, trial, trial, trial, trial, trial].map(proposes);
    const { shell, ollama } = await shellWithCopilot('bash', replies, { files: BUILD });
    await enterCommand(shell, 'sh build.sh --dry-run');
    await enterCommand(shell, 'fix');
    expect(lastMessage(ollama.requests[1])).toContain('That drops `--dry-run`.');
    expect(shell.screen()).toContain('not offered, since it drops `--dry-run`');
    await enterCommand(shell, 'fix --print');
    expect(shell.screen()).toContain(`fix --print\n${trial}\n`);

    await enterCommand(shell, 'sh build.sh --dry-run --quiet');
    await enterCommand(shell, 'fix --print');
    expect(shell.screen()).toContain(`This leaves out \`--quiet\`.\n${trial}\n`);
    shell.enter('fix');
    await shell.waitFor('from scripted:1b · leaves out `--quiet`');
  });

  test.skipIf(missing('bwrap'))('a repair that fails its rehearsal goes back to the model', async () => {
    const replies = ['cp absent.ini settings.ini', 'touch settings.ini'].map(proposes);
    const { shell, ollama } = await shellWithCopilot('bash', replies, { files: BUILD, rc: 'unset PANEMATE_REHEARSE' });
    await enterCommand(shell, 'sh build.sh');
    // With no terminal to look on, a rehearsal is not cut short on a busy machine.
    await enterCommand(shell, 'fix --print 2>/dev/null');
    expect(lastMessage(ollama.requests[1])).toContain('absent.ini');
    expect(shell.screen()).toContain('\ntouch settings.ini\n');
  });

  test('a bash that is too old for the hooks still has it', async () => {
    const options = { rc: 'shopt -u promptvars', files: { 'projects/a': '' } };
    const { shell } = await shellWithCopilot('bash', [], options);
    await enterCommand(shell, 'cd porjects');
    await fix(shell);
    expect(shell.format('#{pane_current_path}')).toMatch(/projects$/);
  });
});

describe('cmd', () => {
  test.skipIf(missing('tmux'))(
    'knows the last command when the wish points at it, unless that was private',
    async () => {
      const { shell, ollama } = await shellWithCopilot('bash', ['echo 1', 'echo 2', 'echo 3'].map(proposes));
      const asked = async (wish) => {
        const count = ollama.requests.length;
        shell.type(`${wish}\x1bk`);
        await showsLine(shell, `echo ${count + 1}`);
        shell.type('\x15');
        return lastMessage(ollama.requests[count]);
      };
      await enterCommand(shell, 'echo pe""ar');
      expect(await asked('the same but louder')).toContain('$ echo pe""ar\npear');
      expect(await asked('files that are large')).toBe('files that are large');
      await enterCommand(shell, ' echo hush');
      expect(await asked('do it again')).not.toContain('hush');
    },
  );

  test('prints one bare command, after pre-flight has sent a faulty one back', async () => {
    const replies = [says('<think>`rm x`</think>Use:\n```sh\nlsx -l\n```\nDone.'), says('`ls -l`')];
    const { run, ollama } = await commandLine(replies);
    expect(await run(['cmd', 'list', 'files'])).toEqual({ status: 0, stdout: 'ls -l\n', stderr: '' });
    expect(lastMessage(ollama.requests[1])).toContain('`lsx` was not found');
  });

  test('prints nothing and fails when there is no command', async () => {
    const { run } = await commandLine([says('I cannot help with that.'), says('Sorry.')]);
    expect(await run(['cmd', 'sing'])).toMatchObject({ status: 1, stdout: '', stderr: /gave no command/ });
    expect(await run(['cmd'])).toMatchObject({ status: 2, stdout: '' });
  });

  test('a remote model gets a placeholder, and the command gets the secret back', async () => {
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    const echoes = (body) => proposes(`echo ${/REDACTED_\w+/.exec(lastMessage(body))[0]}`);
    const { run, ollama, home } = await commandLine([echoes], { models: [{ name: 'big:cloud' }] });
    expect((await run(['cmd', '--model', 'big:cloud', `print ${token}`])).stdout).toBe(`echo ${token}\n`);
    const audit = readFileSync(join(home, STATE, 'audit.jsonl'), 'utf8');
    expect(audit).toContain('"sent"');
    expect(JSON.stringify(ollama.requests) + audit).not.toContain(token);
  });
});
