import { existsSync, truncateSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { furnished, project } from './project.js';

test.each([
  ['rm a.txt', 'deletes 1 file, 6 B'],
  ['rm -r src src/a.txt', 'deletes 2 files, 16 B'],
  ['rm *.txt', 'deletes 2 files, 11 B'],
  ['rm door', 'deletes 1 file, 9 B'],
  ['rm -f nothing src', 'finds nothing to delete'],
  ['rmdir src/empty', 'deletes 1 folder'],
  ['cp a.txt b.txt', 'overwrites b.txt'],
  ['cp -n a.txt b.txt', ''],
  ['cp -R src out', 'overwrites out/src/a.txt; creates 2 paths'],
  ['mv a.txt b.txt', 'overwrites b.txt; moves a.txt'],
  ['mv src lib', 'moves 2 files'],
  ['mkdir new && cp a.txt new', 'creates new'],
  ['mv src lib && rm -r lib', 'deletes lib; moves 2 files'],
  ['cd src && echo x > a.txt', 'overwrites src/a.txt'],
  ['echo x >> a.txt 2> /dev/null', 'appends to a.txt'],
  ['echo x > new; echo y > new', 'creates new'],
  ["sed -i.bak 's/a/b/' a.txt", 'creates a.txt.bak; edits 1 file'],
  ['chmod -R 700 src', 'changes the mode of 2 files'],
  ["find . -name '*.log' -delete", 'deletes 2 files, 4 B'],
  ["awk '{print $1}' a.txt | sort -u > b.txt", 'overwrites b.txt'],
])('says what is at stake in %s', async (command, stakes) => {
  const { stakes: told, undo } = await furnished().preview(command);
  expect(told.join('; ')).toBe(stakes);
  expect(undo).toMatchObject({ possible: true, note: 'can be undone', isCostly: false });
});

test.each([
  ['npm install', 'what npm changes is not known', ''],
  ['rm a.txt && make', 'what make changes is not known', 'deletes 1 file, 6 B'],
  ['./rm a.txt', 'what ./rm changes is not known', 'deletes 1 file, 6 B'],
  ['sudo rm a.txt', 'sudo runs it as another user', 'deletes 1 file, 6 B'],
  ['ssh web1 rm a.txt', 'another machine', ''],
  ['rm a.txt &', 'background', 'deletes 1 file, 6 B'],
  ['rm $(cat list)', 'known only when it runs', 'its targets are unknown'],
  ['rm -r "$UNSET/"', '$UNSET is known only when it runs', 'its targets are unknown'],
  ['x="a.txt b.txt"; rm $x', '$x is known only when it runs', 'its targets are unknown'],
  ['ls | xargs rm', 'its files come from xargs', 'its targets are unknown'],
  ["find . -name '*.md' | xargs rm", 'xargs would split', 'its targets are unknown'],
  ['find . -newer a.txt -delete', 'find -newer', 'its targets are unknown'],
  ['find -L . -delete', 'find -L', 'its targets are unknown'],
  ['cd nothing; rm a.txt', 'there is no folder nothing', 'its targets are unknown'],
  ['cd - && rm a.txt', 'cd -', 'its targets are unknown'],
  ['ln -s src new && rm -r new/', 'earlier part', 'creates new; its targets are unknown'],
  ['touch c.txt; rm *.txt', 'earlier part', 'creates c.txt; its targets are unknown'],
  ['cp *.txt', 'order', 'its targets are unknown'],
  ['cp --backup a.txt b.txt', 'cp --backup', 'its targets are unknown'],
  ['chmod -R 700 .*', 'folder above', 'its targets are unknown'],
  ["sed -i.bak 's/a/b/w log' a.txt", 'sed script', 'creates a.txt.bak; edits 1 file'],
  ["perl -pi -e 's/a/unlink/e' a.txt", 'what perl changes is not known', ''],
  ['echo x > /dev/full', '/dev/full is not a regular file', 'overwrites /dev/full'],
  ['tar xf a.tar', 'tar -x', 'its targets are unknown'],
  ['PATH=. rm a.txt', 'it sets PATH', 'deletes 1 file, 6 B'],
  ['shopt -s extglob; rm a.txt', 'what shopt changes is not known', 'deletes 1 file, 6 B'],
  ['rm !$', 'recall', ''],
  ['while true; do rm a.txt; done', 'loop', 'deletes 1 file, 6 B'],
  ['rm "a.txt', 'cannot be parsed', 'its targets are unknown'],
  ['rm -r "$XDG_STATE_HOME"', 'where the copies are kept', 'deletes 1 folder'],
])('promises nothing for %s', async (command, why, stakes) => {
  const { stakes: told, undo } = await furnished().preview(command);
  expect(undo.possible).toBe(false);
  expect(undo.note).toMatch(/^cannot be undone: /);
  expect(undo.note).toContain(why);
  expect(told.join('; ')).toBe(stakes);
});

test.each([
  ['zsh', 'rm ^a.txt'],
  ['zsh', 'rm *.txt~b.txt'],
  ['zsh', 'rm *(.)'],
  ['zsh', 'rm $HOME:h/x'],
  ['zsh', 'rm a.txt # b.txt'],
  ['zsh', 'echo x >! a.txt'],
  ['zsh', 'true | cd src; rm a.txt'],
  ['fish', 'rm (ls)'],
  ['fish', 'rm **.txt'],
  ['fish', 'rm ?.txt'],
  ['fish', 'rm a{1..3}'],
  ['fish', 'rm a\\tb'],
  ['fish', 'rm **/target.txt'],
  ['sh', 'rm {a,b}.txt'],
  ['bash', "sh -c 'rm {a,b}.txt'"],
  ['nu', 'rm a.txt'],
])('promises nothing where %s may read %s its own way', async (shell, command) => {
  expect((await furnished(shell).preview(command)).undo.note).toMatch(/^cannot be undone/);
});

test('has nothing to save for a line that only reads', async () => {
  const preview = await furnished().preview('cat a.txt | grep -c a > /dev/null');
  expect(preview).toEqual({ stakes: [], undo: { possible: false, note: 'changes no files' } });
});

test('runs no part of the line', async () => {
  const at = furnished();
  const before = at.tree();
  await at.preview('rm -r src "$(touch one)" `touch two` <(touch three) > four; find . -exec touch five \\;');
  expect(at.tree()).toEqual(before);
});

test('sees through aliases, and not through functions', async () => {
  const at = furnished();
  at.facts.aliases.set('rm', 'rm -r').set('mv', 'trash');
  at.facts.functions.add('cp');
  expect((await at.preview('rm src')).stakes).toEqual(['deletes 2 files, 16 B']);
  expect((await at.preview('\\rm src')).stakes).toEqual(['finds nothing to delete']);
  expect((await at.preview('mv a.txt x')).undo.note).toContain('what trash changes is not known');
  expect((await at.preview('cp a.txt x')).undo.note).toContain('cp is a function of your shell');
  expect((await at.preview('command cp a.txt x')).undo.possible).toBe(true);
});

test.each([
  ['touch ./-rf', 'rm *', '-rf may be read as a flag'],
  ['mkfifo src/pipe', 'rm -r src', 'src/pipe is not a regular file'],
  ['ln a.txt twin', 'echo x > a.txt; rm a.txt', 'a.txt has other hard links'],
  ['ln -s loop loop', 'echo x > loop', 'loop of links'],
])('after %s, promises nothing for %s', async (setUp, command, why) => {
  const at = furnished();
  at.sh(setUp);
  expect((await at.preview(command)).undo).toEqual({ possible: false, note: expect.stringContaining(why) });
});

test('says when the copy is large, and when it is over the cap', async () => {
  const at = project({ big: '' });
  truncateSync(at.path('big'), 80e6);
  expect(await at.preview('rm big')).toMatchObject({
    stakes: ['deletes 1 file, 80 MB'],
    undo: { isCostly: true, note: 'can be undone, with a copy that keeps 80 MB of disk in use' },
  });
  const { undo } = await at.preview('rm big', { maxCopyBytes: 10e6 });
  expect(undo.note).toBe('cannot be undone: its copy would take 80 MB, over the cap of 10 MB');
  expect((await at.preview('chmod 600 big', { maxCopyBytes: 10e6 })).undo.note).toBe('can be undone');
});

test('says "at least", and promises nothing, when the scan is cut short', async () => {
  const at = project(Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`many/${index}`, 'x'])));
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
  const { stakes, undo } = await at.preview('rm -r many', { scanMs: 50 });
  expect(stakes).toEqual([expect.stringMatching(/^deletes at least [1-3]\d\d files, \d+ B$/)]);
  expect(undo.note).toBe('cannot be undone: it has more files than could be looked through in time');
  expect(existsSync(at.path('many/399'))).toBe(true);
});

describe('with the programs of macOS', () => {
  test.each([
    ["sed -i '' 's/a/b/' a.txt", 'edits 1 file'],
    ["sed -i .old -e 's/a/b/' a.txt", 'creates a.txt.old; edits 1 file'],
    ['rm src -r', 'finds nothing to delete'],
    ['cp -R src/deep/ out', 'creates out/er'],
  ])('reads %s their way', async (command, stakes) => {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    onTestFinished(() => platform.mockRestore());
    const at = furnished();
    at.facts.environment.PATH = '/usr/bin:/bin';
    expect((await at.preview(command)).stakes.join('; ')).toBe(stakes);
  });
});
