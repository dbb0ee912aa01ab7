import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../command/effects/project.js';
import { ROOT } from '../../support/programs.js';

/** Written by version 1, in a folder that is called /project in it. Never write it anew: later versions must open it. */
const FIXTURE = join(ROOT, 'tests/fixtures/stored/undo-v1');

/** With fixed dates, the commits get the names that the fixture knows. */
const SET_UP = `set -e; umask 022; export GIT_AUTHOR_DATE=2020-01-01T00:00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
  git init -qb main; echo one > notes; git add .; git commit -qm one; echo two > notes; git commit -qam two
  echo three > notes; mkdir -p old/empty; echo run > old/run; chmod 750 old/run; ln -s run old/link; echo k > key`;
const COMMANDS = ['git reset -q --hard HEAD~1', 'rm -r old; chmod 600 key; echo new > new'];

test('undoes what version 1 stored', async () => {
  const at = project();
  const look = () => [at.tree(), at.sh('git log --format=%s; git status -s')];
  at.sh(SET_UP);
  const before = look();
  at.sh(`umask 022; ${COMMANDS.join('; ')}`);
  cpSync(FIXTURE, join(at.state, 'undo'), { recursive: true });
  for (const level of readdirSync(FIXTURE)) {
    const path = join(at.state, 'undo', level, 'paths.json');
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('"/project', `"${at.cwd}`));
  }
  for (const label of COMMANDS.toReversed()) {
    const change = await at.store({ max_age_days: 1e6 }).latest();
    expect(change).toMatchObject({ label, laterChanges: [] });
    await change.restore();
  }
  expect(look()).toEqual(before);
});
