import { existsSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bytesOnDisk } from '../../src/undo/prune.js';
import { converse } from '../support/conversation.js';
import { writeFiles } from '../support/home.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { furnished, project } from './project.js';

const recordsOf = (at) =>
  readdirSync(at.copies)
    .filter((name) => /^\d/.test(name))
    .map((name) => join(at.copies, name));
const copiesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.startsWith('copy-'))
    .map((name) => join(folder, name));

function daysLater(days) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * 24 * 3600e3, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

test('goes back one change at a time, and forward again, with no git', async () => {
  const at = furnished();
  const commands = ['echo 1 > a.txt', 'mv a.txt src/z', 'chmod -R 700 src', 'rm -r src', 'echo 2 > src'];
  const trees = [at.tree()];
  for (const command of commands) {
    await at.run(command);
    trees.push(at.tree());
  }
  for (const [index, command] of [...commands.entries()].reverse()) {
    expect(await at.undo()).toContain(`Undid \`${command}\``);
    expect(at.tree()).toEqual(trees[index]);
  }
  await expect(at.undo()).rejects.toThrow('There is nothing to undo.');
  for (const tree of trees.slice(1)) {
    await at.redo();
    expect(at.tree()).toEqual(tree);
  }
  await expect(at.redo()).rejects.toThrow('There is nothing to redo.');
});

test('lists the files that it takes back, and shows them as a diff', async () => {
  const at = furnished();
  await at.run('echo omega > a.txt; chmod 700 run.sh; touch new');
  expect(await at.diff()).toBe(
    '--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-alpha\n+omega\nnew: nothing -> file of 0 bytes\nrun.sh: mode 751 -> 700\n',
  );
  expect((await at.undo()).split('\n').slice(1)).toEqual(['  restore a.txt', '  restore run.sh', '  remove  new']);
});

test('a task is undone and redone as one, and shown as one diff', async () => {
  const at = furnished();
  const options = { conversation: 'c', isWholeTask: true };
  await at.run('echo first > b.txt', '', { conversation: 'c', task: 'one' });
  const before = at.tree();
  for (const command of ['echo 1 > a.txt', 'touch passing', 'echo 2 > a.txt; rm passing']) {
    await at.run(command, '', { conversation: 'c', task: 'two' });
  }
  const after = at.tree();
  expect(await at.diff('c', true)).toBe('--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-alpha\n+2\n');
  expect(await at.undo(options)).toMatch(/^Undid `echo 1 > a.txt`, .* \(restores a.txt\)\.$/);
  expect(at.tree()).toEqual(before);
  await at.redo({ conversation: 'c' });
  expect(at.tree()).toEqual(after);
});

test("the undo of a task asks about the user's edit between two of its steps", async () => {
  const at = furnished();
  await at.run('echo 1 > a.txt', '', { conversation: 'c', task: 't' });
  at.sh('echo mine > a.txt');
  await at.run('echo 2 > a.txt', '', { conversation: 'c', task: 't' });
  expect(await at.question({ conversation: 'c', isWholeTask: true })).toContain('later changes to a.txt');
});

describe('scope', () => {
  test("a conversation undoes its own change, and asks before it takes another's", async () => {
    const at = furnished();
    await at.run('rm a.txt', '', { conversation: 'mine' });
    await at.run('rm b.txt', '', { conversation: 'theirs' });
    expect(await at.undo({ conversation: 'mine' })).toContain('rm a.txt');
    expect(await at.question({ conversation: 'mine' })).toContain('That change was made in another.');
    at.facts.cwd = at.path('../common');
    await expect(at.undo({ conversation: 'mine' })).rejects.toThrow('nothing to undo');
  });

  test('a project undoes its own change, and asks before it reaches into another', async () => {
    const at = furnished();
    await at.run('rm src/a.txt');
    at.facts.cwd = at.path('../common');
    await at.run('rm target.txt');
    at.facts.cwd = at.path('src');
    expect(await at.undo()).toBe('Undid `rm src/a.txt` (restores a.txt).');
    expect(await at.question()).toContain('That change was made in ~/common.');
  });
});

test('in a subfolder, a change from the folder above that reached it is named first', async () => {
  const at = furnished();
  at.facts.cwd = at.path('src');
  await at.run('echo work > notes.md');
  at.facts.cwd = at.cwd;
  await at.run('rm b.txt src/a.txt');
  at.facts.cwd = at.path('src');
  expect(await at.question()).toBe('That change was made in ~/work.');
});

test('a command whose end nobody saw is compared anew, however early its record was closed', async () => {
  const at = project({ 'notes.txt': 'words' });
  const before = at.tree();
  const recording = await at.begin('sh tidy.sh');
  at.sh('cp notes.txt notes.bak');
  recording.release();
  expect(at.panemate(['undo', '--list']).stdout).toContain('1 path');
  at.sh('rm notes.txt');
  expect(await at.question()).toContain('its end was not seen');
  await at.undo({ answer: 'approve' });
  expect(at.tree()).toEqual(before);
});

describe('a step that cannot be undone is named, and the one before it is offered', () => {
  const spoil = (pick, bytes) => async (at) => {
    await at.run('echo 2 > b.txt');
    for (const path of pick(recordsOf(at).at(-1))) bytes ? writeFileSync(path, bytes) : truncateSync(path, 2);
  };
  test.each([
    ['it acted elsewhere', (at) => at.run('kill -0 $$'), 'kill acts on running programs'],
    ['it changed nothing in reach', (at) => at.run('sh run.sh'), 'changed no files in ~/work'],
    ['its copy is short', spoil(copiesIn), 'b.txt has a damaged copy'],
    ['its copy has other bytes', spoil(copiesIn, 'BETA\n'), 'b.txt has a damaged copy'],
    ['its list is damaged', spoil((record) => [join(record, 'changes.json')]), 'is damaged'],
    ['its header is damaged', spoil((record) => [join(record, 'record.json')]), 'is damaged'],
    ['a newer panemate wrote it', spoil((record) => [join(record, 'record.json')], '{"version":3}'), 'newer panemate'],
  ])('when %s', async (_, step, why) => {
    const at = furnished();
    await at.run('rm a.txt');
    await step(at);
    const spared = at.read('b.txt');
    expect(await at.question()).toMatch(new RegExp(`^The last step, .*${why}.*\nThis would undo \`rm a.txt\``));
    await at.undo({ answer: 'approve' });
    expect([at.read('a.txt'), at.read('b.txt')]).toEqual(['alpha\n', spared]);
  });

  test('when its undo has stopped twice', async () => {
    const at = furnished();
    await at.run('rm a.txt');
    await at.run('rm b.txt; mkdir b.txt');
    at.sh('touch b.txt/newer');
    await expect(at.undo()).rejects.toThrow(/b.txt is in the way.*undo again/);
    expect(await at.question()).toContain('This would undo `rm a.txt`');
  });

  test('but not one that is known to have changed nothing', async () => {
    const at = furnished();
    await at.run('rm a.txt');
    await at.run('rm -f nothing');
    expect(await at.undo()).toBe('Undid `rm a.txt` (restores a.txt).');
  });
});

describe('a long command', () => {
  test('shows its files first, and one that is left out stays and is still within reach', async () => {
    const at = furnished();
    const recording = await at.begin('make');
    at.sh('echo built > a.txt; echo saved by an editor > b.txt');
    recording.record.header.startedAtMs -= 10_000;
    await recording.close();
    expect(await at.question()).toMatch(/may not be from `make`, since it ran for 1\d s/);
    expect(at.cards.at(-1).proposal.items).toEqual(['restore a.txt', 'restore b.txt']);
    await at.undo({ answer: { choice: 'approve', leftOut: [1] } });
    expect([at.read('a.txt'), at.read('b.txt')]).toEqual(['alpha\n', 'saved by an editor\n']);
    await at.redo();
    await at.undo({ answer: 'approve' });
    expect(at.read('b.txt')).toBe('beta\n');
  });

  test('cannot be undone while it runs, and does not take on what ran beside it', async () => {
    const at = furnished();
    const recording = await at.begin('make');
    await expect(at.undo()).rejects.toThrow('`make` still runs');
    await at.run('echo short > b.txt');
    at.sh('echo long > a.txt');
    await recording.close();
    expect(await at.undo({ answer: 'approve' })).toContain('(restores b.txt)');
    expect(await at.undo({ answer: 'approve' })).toBe('Undid `make` (restores a.txt).');
  });
});

test('only one of two undos gets a change', async () => {
  const at = furnished();
  await at.run('rm a.txt');
  const results = await Promise.allSettled([at.undo({ answer: 'approve' }), at.undo({ answer: 'approve' })]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(at.read('a.txt')).toBe('alpha\n');
});

describe('the copies', () => {
  const large = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [index, String(index).repeat(3e5)]));

  test('are private, and grow only by what changed', async () => {
    const at = project(large(10));
    await at.run('touch a');
    const first = bytesOnDisk(at.copies);
    for (const name of 'bcdef') await at.run(`echo ${name} > a`);
    expect(bytesOnDisk(at.copies) - first).toBeLessThan(20_000);
    const modes = readdirSync(at.copies, { recursive: true }).map(
      (name) => statSync(join(at.copies, name)).mode & 0o77,
    );
    expect(new Set([...modes, statSync(at.copies).mode & 0o77])).toEqual(new Set([0]));
  });

  test('hold nothing of the home folder that a line does not name', async () => {
    const at = project(large(10));
    writeFiles(at.home, { notes: 'words', video: 'x'.repeat(3e6) });
    at.facts.cwd = at.home;
    const recording = await at.begin('sh tidy.sh; rm notes');
    expect(bytesOnDisk(at.copies)).toBeLessThan(20_000);
    await recording.discard();
  });

  test('are made again when the cached ones are cut short', async () => {
    const at = furnished();
    await at.run('touch new');
    const cache = readdirSync(at.copies).find((name) => name.startsWith('cache-'));
    for (const path of copiesIn(join(at.copies, cache))) truncateSync(path, 1);
    await at.expectRoundTrip('rm -r src a.txt');
  });

  test('are used for as long as they are there, and named once they are pruned', async () => {
    const at = furnished();
    for (const name of ['a.txt', 'b.txt']) await at.run(`rm ${name}`);
    daysLater(8);
    await at.undo();
    await at.run('touch new');
    await at.undo();
    await expect(at.undo()).rejects.toThrow('`rm a.txt`, cannot be undone: its copy was pruned after 7 days');
    expect(at.sh('grep -rlx alpha "$XDG_STATE_HOME" || true')).toBe('');
  });

  test('stay within their total, the oldest going first', async () => {
    const at = project(large(5));
    at.settings.max_total_mb = 1;
    for (const name of '01234') await at.run(`rm ${name}`);
    expect(bytesOnDisk(at.copies)).toBeLessThan(1e6);
    await at.undo();
    expect(existsSync(at.path('4'))).toBe(true);
    const { stdout } = at.panemate(['undo', '--list']);
    expect(stdout).toMatch(/`rm 0` \(cannot be undone: its copy was pruned to make room/);
    expect(stdout).toMatch(/^~\/work\n {2}\d{4}-\d\d-\d\d \d\d:\d\d {2}`rm 4` .*redo returns it/);
  });

  test('expire after a request that changes nothing, too', async () => {
    const { conversation, home } = await converse([proposes('rm a'), says('Gone.'), says('Hello.')], {
      project: { a: 'alpha' },
      answers: ['approve'],
    });
    await conversation.send('delete a');
    daysLater(8);
    await conversation.send('hello');
    const copies = () =>
      readdirSync(join(home, '.local/state/panemate/undo'), { recursive: true }).filter((name) =>
        name.includes('copy-'),
      );
    await expect.poll(copies).toEqual([]);
  });

  test('are purged only after a yes', async () => {
    const at = furnished();
    await at.run('rm a.txt');
    expect(at.panemate(['undo', '--purge'])).toMatchObject({ status: 3 });
    expect(bytesOnDisk(at.copies)).toBeGreaterThan(0);
    expect(at.panemate(['undo', '--purge', '--yes'])).toMatchObject({ status: 0 });
    expect(readdirSync(at.copies)).toEqual(['locks']);
  });
});
