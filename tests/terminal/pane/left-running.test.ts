import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missing, SHELLS } from '../../support/programs.js';
import { isAlive, startShell, userTerminal } from '../subprocess/running.js';
import { attached } from './attached.js';

/** Without the parentheses dash would use vfork, in the middle of which Ctrl-Z hangs it. */
const files = {
  'job.sh': 'echo "began $1"; until test -e "$1.free"; do (sleep 0.02); done; touch "$1.done"',
  'orphan.sh': 'sh job.sh "$1" &',
};

/** Lets the job of that name go, and checks that `ended` settles after it has done its work. */
async function expectToEndLater({ leftRunning }, home, name, meanwhile = () => {}) {
  expect(leftRunning.pids.some(isAlive)).toBe(true);
  const wasDone = leftRunning.ended.then(() => existsSync(join(home, `${name}.done`)));
  await meanwhile();
  writeFileSync(join(home, `${name}.free`), '');
  expect(await wasDone).toBe(true);
}

const PLACES = [...SHELLS.map((program) => [program, true]), ...['sh', ...SHELLS].map((program) => [program, false])];

describe.skipIf(missing('tmux', ...SHELLS)).each(PLACES)('in %s, with hooks %s,', (program, hooks) => {
  test('a command is followed past the wait to its real end', async () => {
    const { start, run, pane, home, reaches, shell } = await attached(program, { hooks, files });
    async function begin(name) {
      await reaches({ busy: undefined });
      const running = await start(`sh job.sh ${name}`);
      await pane.waitFor(`began ${name}`);
      return running;
    }
    async function giveUp(name) {
      const running = await begin(name);
      running.handOver();
      return running.outcome;
    }
    async function resume() {
      await reaches({ busy: undefined });
      pane.enter('fg');
      await reaches({ busy: expect.any(String) });
    }

    await expectToEndLater(await giveUp('left'), home, 'left');

    const suspended = await begin('suspended');
    pane.press('C-z');
    expect(await suspended.outcome).toMatchObject({ state: 'suspended' });
    await expectToEndLater(await suspended.outcome, home, 'suspended', resume);

    await expectToEndLater(await giveUp('both'), home, 'both', () => {
      pane.press('C-z');
      return resume();
    });

    const { leftRunning } = await giveUp('killed');
    pane.press('C-c');
    await leftRunning.ended;
    expect(leftRunning.pids.filter(isAlive)).toEqual([]);

    await reaches({ busy: undefined });
    await expectToEndLater(await run('sh job.sh job >/dev/null &'), home, 'job', async () => {
      expect(await run('sh -c true')).not.toHaveProperty('leftRunning');
      await expectToEndLater(await run('sh orphan.sh orphan >/dev/null'), home, 'orphan');
    });

    // zsh and fish draw the prompt anew when they tell of that job's end, and so seem busy for a moment.
    pane.enter('echo se""ttled');
    await pane.waitFor('settled');
    await expectToEndLater(await giveUp('unread'), home, 'unread', () => shell.detach());
  });
});

describe.skipIf(missing('tmux', 'python3', ...SHELLS))('what outlasts a wait', () => {
  test('can be a builtin, and is no prompt that the command opened', async () => {
    const { start, run, pane, home } = await attached('bash');
    const asking = await start('read -p "Name? " name; : >"$name"');
    await asking.waitsFor('question');
    asking.handOver();
    const { pids, ended } = (await asking.outcome).leftRunning;
    expect(pids).toEqual([]);
    const wasMade = ended.then(() => existsSync(join(home, 'made')));
    pane.enter('made');
    expect(await wasMade).toBe(true);
    expect(await run('python3 -q')).not.toHaveProperty('leftRunning');
  });

  test('keeps its scratch pane open', async () => {
    const { start, run, tmux, home } = await attached('bash', { files });
    expect(await run('sh -c true', { scratch: true })).not.toHaveProperty('leftRunning');
    await expectToEndLater(await run('sh job.sh job &', { scratch: true }), home, 'job');
    await expect.poll(tmux.paneIds).toHaveLength(1);
    const running = await start('sh job.sh left', { scratch: true });
    await running.waitsFor('running');
    running.handOver();
    await expectToEndLater(await running.outcome, home, 'left');
  });

  test.each(SHELLS.flatMap((program) => [false, true].map((atTerminal) => [program, atTerminal])))(
    'is followed out of a subprocess of %s, at a terminal: %s',
    async (program, atTerminal) => {
      const { run, home } = startShell({ program, files, terminal: atTerminal ? userTerminal() : undefined });
      expect(await run('sh -c true')).not.toHaveProperty('leftRunning');
      await expectToEndLater(await run('sh job.sh job >/dev/null &'), home, 'job');
    },
  );
});

describe.skipIf(missing('tmux', ...SHELLS)).each(SHELLS)('%s', (program) => {
  test('tells where cd looks, though that is not exported', async () => {
    const { run, shell } = await attached(program);
    expect((await shell.facts()).cdPath).toEqual([]);
    await run({ bash: "CDPATH=':/a b'", zsh: "cdpath=(. '/a b')", fish: "set CDPATH . '/a b'" }[program]);
    const { cdPath, environment } = await shell.facts();
    expect(cdPath).toEqual(['.', '/a b']);
    expect(environment).not.toHaveProperty('CDPATH');
  });
});
