import { describe, expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { openSession } from '../../src/session/open.js';
import { missing } from '../support/programs.js';
import { proposes, says, scriptedOllama } from '../support/scripted-ollama.js';
import { attached, finished } from '../terminal/pane/attached.js';

/** The real loop beside a real pane. `approve` has the model propose each command in one turn, and says yes. */
async function beside(program, options) {
  const user = await attached(program, options);
  async function approve(...commands) {
    const ollama = await scriptedOllama([...commands.map((command) => proposes(command)), says('Done.')]);
    const environment = { ...user.tmux.env, OLLAMA_HOST: ollama.url };
    const session = await openSession({
      cwd: user.home,
      environment,
      settings: loadSettings(environment),
      shell: user.shell,
    });
    onTestFinished(() => session.close());
    const cards = [];
    const results = [];
    session.subscribe(({ event }) => {
      if (event.type === 'tool_result') results.push(event.output);
      if (event.type !== 'proposal') return;
      cards.push(event.card);
      session.answer(event.card.id, { choice: 'approve', typed: 'yes' });
    });
    await session.send({ text: 'go' });
    return { cards, results };
  }
  return { ...user, approve };
}

const files = {
  'sub dir/a': '',
  'strict.sh': 'set -euo pipefail; greet() { echo hi; }; export FROM_FILE=1',
};
const STATE = {
  bash: 'set +o; shopt; trap; umask; ulimit -n; printf %q "$IFS"',
  zsh: 'setopt; trap; umask; ulimit -n; printf %q "$IFS"',
};

describe.skipIf(missing('tmux', 'bash', 'zsh')).each(['bash', 'zsh'])('an approved line leaves %s', (program) => {
  test('in a folder that the model is told of, wherever `cd` has jumped', async () => {
    const { approve, home } = await beside(program, { files, rc: 'cd() { builtin cd ~/*"$1"*; }' });
    const { results } = await approve('cd dir', 'ls');
    expect(results.map((result) => /now in (.*)\]/.exec(result)?.[1])).toEqual([`${home}/sub dir`, undefined]);
  });

  test('with its options, traps and streams, and with the new folder and exports', async () => {
    const { approve, run, shell, home } = await beside(program, { files, rc: 'export OLD=1' });
    const before = (await run(STATE[program])).output;
    const exports = async () => (await shell.facts()).environment;

    const { cards, results } = await approve(
      `set -euo pipefail # strict\ncd 'sub dir'\nexport A='it'\\''s\n$x'\nunset OLD\nfalse\ntouch never`,
    );
    expect(cards[0].notes.at(-1)).toMatch(/^runs in a subshell.*set -euo pipefail.*folder and exports last$/);
    expect(results[0]).toMatch(/^\[no output]\n\[exit code 1,/);
    expect(await shell.place()).toMatchObject({ cwd: `${home}/sub dir` });
    expect(await exports()).toMatchObject({ A: "it's\n$x" });
    expect(await exports()).not.toHaveProperty('OLD');
    expect(await run('ls')).toMatchObject(finished('a\n'));

    const tidy = await approve(`trap 'echo tidied' EXIT; umask 077; ulimit -n 64; IFS=:; set -f; cd ..; export B=2`);
    expect(tidy.results[0]).toMatch(/^tidied\n\[exit code 0,/);
    expect((await approve('exec >log; export C=3; ls none || exit 7')).results[0]).toContain('exit code 7');
    expect((await approve('source ./strict.sh && false')).results[0]).toContain('exit code 1');
    expect((await approve('exec echo replaced')).results[0]).toMatch(/^replaced\n/);
    expect(await exports()).toMatchObject({ PWD: home, B: '2', C: '3', FROM_FILE: '1' });
    expect(await run(STATE[program])).toMatchObject(finished(before));
  });

  test('out of a strict mode that no card could foresee, and in one that the card named', async () => {
    const { approve, run } = await beside(program, { files });
    const before = (await run(STATE[program])).output;
    await approve('file=./strict.sh; source $file');
    expect(await run('greet; false')).toMatchObject(finished('hi\n', 1));
    expect(await run(STATE[program])).toMatchObject(finished(before));
    expect((await approve('set -u')).cards[0].warnings).toEqual(['`set -u` stays in effect in your shell.']);
    expect((await run('echo $-')).output).toContain('u');
  });
});

describe.skipIf(missing('tmux', 'bash', 'sqlite3'))('in sqlite3', () => {
  async function atTable() {
    const user = await beside('bash');
    user.pane.enter(`sqlite3 -cmd 'create table t as select 1 as a'`);
    await user.reaches({ kind: 'repl', busy: undefined });
    async function expectUntouched() {
      await user.reaches({ kind: 'repl', busy: undefined });
      user.pane.enter("; select 'rows: ' || count(*) from t;");
      await user.pane.waitFor(/^rows: 1$/m);
    }
    return { ...user, expectUntouched };
  }

  test('an unfinished statement goes back before the card, and is never typed', async () => {
    const { approve, expectUntouched } = await atTable();
    const { cards, results } = await approve('delete from t', 'delete from t');
    expect(results).toEqual([expect.stringContaining('has no `;`'), expect.stringContaining('nothing was typed')]);
    expect(cards).toHaveLength(1);
    await expectUntouched();
  });

  test.each(['delete from t\n;', "delete from t where a != '\n';"])(
    '%j is dropped when stopped halfway',
    async (input) => {
      const { shell, expectUntouched } = await atTable();
      const stop = new AbortController();
      const options = { signal: stop.signal, interrupt: new AbortController().signal, onWait: () => stop.abort() };
      await shell.run(input, { ...options, place: await shell.place() });
      await expectUntouched();
    },
  );
});
