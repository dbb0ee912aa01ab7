import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/home.js';
import { furnished, project } from './project.js';

const ELSEWHERE = '; effects elsewhere and on other machines stay';
const many = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/${index}`, 'x']));

test.each([
  ['rm a.txt', 'can be undone in ~/work'],
  ['cp -R /usr/share .', 'can be undone in ~/work'],
  ['cp a.txt ../common', 'can be undone in ~/work and the paths that it names'],
  ['sh tidy.sh', `can be undone in ~/work${ELSEWHERE}`],
  ['rm $(cat list)', `can be undone in ~/work${ELSEWHERE}`],
  ['./rm a.txt', `can be undone in ~/work${ELSEWHERE}`],
  ["sed -i 's/a/b/w log' a.txt", `can be undone in ~/work${ELSEWHERE}`],
  ['cd ../common && make', `can be undone in ~/work and ~/common${ELSEWHERE}`],
  ['cd ~ && make', 'cannot be undone: the home folder is never copied whole'],
  ['find ~ -name "*.tmp" -delete', 'cannot be undone: the home folder is never copied whole'],
  ['chmod -R u+w /', 'cannot be undone: / is never copied whole'],
  ['cd "$SOMEWHERE" && rm a.txt', 'cannot be undone: the folder that it moves to is known only as it runs'],
  ['ssh web1 rm a.txt', 'cannot be undone: ssh acts on another machine'],
  ['git commit -am x && git push', 'cannot be undone: git push acts on another machine'],
  ['kill 4242', 'cannot be undone: kill acts on running programs'],
  ['echo x > /dev/full', 'cannot be undone: /dev/full is not a regular file'],
  ['rm -r "$XDG_STATE_HOME"', 'cannot be undone: it reaches the folder where the copies are kept'],
])('the card of %s says: %s', async (command, note) => {
  expect(await furnished().promise(command)).toBe(note);
});

test.each([
  ['rm work/a.txt', 'can be undone'],
  ['mkdir -p work/new && cd work/new && touch a', 'can be undone'],
  ['cd work && rm -r *', 'can be undone'],
  ['cd work && make', `can be undone in ~/work${ELSEWHERE}`],
  ['sh tidy.sh', 'cannot be undone: the home folder is never copied whole'],
  ['ls | xargs rm', 'cannot be undone: the home folder is never copied whole'],
  ['ln -s work/src new && rm -r new/', 'cannot be undone: the home folder is never copied whole'],
])('in the home folder, the card of %s says: %s', async (command, note) => {
  const at = furnished();
  at.facts.cwd = at.home;
  expect(await at.promise(command)).toBe(note);
});

test('an alias is seen through, and a function may do anything', async () => {
  const at = furnished();
  at.facts.cwd = at.home;
  at.facts.aliases.set('del', 'rm -r').set('mv', 'trash');
  at.facts.functions.add('cp');
  expect(await at.promise('del work/src')).toBe('can be undone');
  for (const command of ['mv work/a.txt x', 'cp work/a.txt x']) expect(await at.promise(command)).toMatch(/^cannot/);
});

test('runs no part of the line, and copies nothing', async () => {
  const at = furnished();
  const before = at.tree();
  await at.promise('rm -r src "$(touch one)" `touch two` <(touch three) > four; find . -exec touch five \\;');
  expect(at.tree()).toEqual(before);
  expect(at.sh('ls "$XDG_STATE_HOME"')).toBe('');
});

test('leaves out a large ignored folder unless it is named, and never a small ignored file', async () => {
  const at = project({ '.gitignore': '.env\nout/\ncache/\n', '.env': 'A=1', 'out/a': 'a', ...many('cache', 2001) });
  expect(await at.promise('make')).toBe(`can be undone in ~/work, except cache${ELSEWHERE}`);
  expect(await at.promise('rm -r cache')).toBe('can be undone in ~/work');
  await at.expectRoundTrip("echo 'rm -r .env out' | sh");
  await at.expectRoundTrip('rm cache/7');
});

test('says when the copy is large, and when it is over the cap', async () => {
  const at = project({ big: '', small: 'a' });
  truncateSync(at.path('big'), 80e6);
  expect(await at.promise('rm big')).toBe('can be undone in ~/work, with a copy that keeps 80 MB of disk in use');
  at.settings.max_copy_mb = 10;
  expect(await at.promise('rm big')).toBe('cannot be undone: its copy would take 80 MB, over the cap of 10 MB');
  expect(await at.promise('rm small')).toBe('can be undone in ~/work');
  expect(await at.promise('make')).toBe(
    'cannot be undone in full: big is over the cap of 10 MB. Undo covers the rest of ~/work',
  );
});

test.each([
  [{ entries: 50 }, '~/work has more than 50 files'],
  [{ scanMs: 0 }, '~/work has more files than can be looked through in time'],
  [{ bytes: 20 }, 'a copy of ~/work would take 100 B, over the cap of 20 B'],
])('past the cap %o it gives up on the project, and still holds what a line names', async (caps, why) => {
  const at = project();
  writeFiles(at.cwd, many('data', 100));
  Object.assign(at.caps, caps);
  expect(await at.promise('make')).toBe(`cannot be undone: ${why}`);
  await at.expectRoundTrip('rm data/1');
});

test('promises no hard link that it could not make again, and no pipe', async () => {
  const at = furnished();
  at.sh('ln a.txt ../common/twin; mkfifo src/pipe');
  expect(await at.promise('rm a.txt')).toContain('1 file with hard links from elsewhere would come back unlinked');
  expect(await at.promise('rm -r src')).toBe('cannot be undone: src/pipe is not a regular file');
});
