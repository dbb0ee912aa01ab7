import { cpSync, readdirSync, readFileSync, renameSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/programs.js';
import { project } from './project.js';

/** Written by version 1, in a folder that is called /project in it. Never write it anew: later versions must open it. */
const FIXTURE = join(ROOT, 'tests/fixtures/stored/undo-v1');

/** With fixed dates, the commits get the names that the fixture knows. */
const SET_UP = `set -e; umask 022; export GIT_AUTHOR_DATE=2020-01-01T00:00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
  git init -qb main; echo one > notes; git add .; git commit -qm one; echo two > notes; git commit -qam two
  echo three > notes; mkdir -p old/empty; echo run > old/run; chmod 750 old/run; ln -s run old/link; echo k > key`;
const COMMANDS = ['git reset -q --hard HEAD~1', 'rm -r old; chmod 600 key; echo new > new'];

/** The project after both commands, with the fixture as its store. */
function upgraded() {
  const at = project();
  const look = () => [at.tree(), at.sh('git log --format=%s; git status -s')];
  at.sh(SET_UP);
  const before = look();
  at.sh(`umask 022; ${COMMANDS.join('; ')}`);
  cpSync(FIXTURE, at.copies, { recursive: true });
  const levels = readdirSync(FIXTURE).map((name) => join(at.copies, name));
  for (const path of levels.map((level) => join(level, 'paths.json'))) {
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('"/project', `"${at.cwd}`));
  }
  return { at, look, before, levels };
}

test('undoes what version 1 stored, and redoes it', async () => {
  const { at, look, before } = upgraded();
  const after = look();
  for (const command of COMMANDS.toReversed()) expect(await at.undo()).toContain(`Undid \`${command}\``);
  expect(look()).toEqual(before);
  for (const _ of COMMANDS) await at.redo();
  expect(look()).toEqual(after);
});

test('undoes a command whose end version 1 never saw, after asking', async () => {
  const { at, look, before, levels } = upgraded();
  const path = join(levels[1], 'paths.json');
  const { paths, ...record } = JSON.parse(readFileSync(path, 'utf8'));
  const unsealed = paths.flatMap(({ path, before }) => (before ? { path, before } : []));
  writeFileSync(path, JSON.stringify({ ...record, savedAtMs: 0, sealed: false, paths: unsealed }));
  utimesSync(at.path('key'), 0, unsealed[0].before.mtimeMs / 1000);
  renameSync(levels[1], `${levels[1]}.running-999999`);
  expect(await at.question()).toContain('its end was not seen');
  await at.undo({ answer: 'approve' });
  await at.undo();
  expect(look()).toEqual(before);
});

test('names a record of version 1 that is damaged, and reaches the one before it', async () => {
  const { at, levels } = upgraded();
  truncateSync(join(levels[1], 'paths.json'), 10);
  expect(await at.question()).toMatch(/is damaged[\s\S]*This would undo `git reset/);
  await at.undo({ answer: 'approve' });
  expect(at.read('notes')).toBe('three\n');
});
