import { expect, test } from 'vitest';
import { countDeletion } from '../../../src/command/effects/deletions.js';
import { reachOf } from '../../../src/command/effects/reach.js';
import { furnished } from '../../undo/project.js';

const noteOn = async (command, { facts }) => (await countDeletion(reachOf(command, facts), facts.environment))?.note;

test.each([
  ['rm a.txt', 'deletes 1 file, 6 B'],
  ['rm -r src src/a.txt', 'deletes 2 files, 16 B'],
  ['rm *.txt', 'deletes 2 files, 11 B'],
  ['rm [a-a].txt [!ab].txt', 'deletes 1 file, 6 B'],
  ['rm door', 'deletes 1 file, 9 B'],
  ['cd src && rm a.txt', 'deletes 1 file, 12 B'],
  ['for f in a b; do rm $f.txt; done', 'deletes 2 files, 11 B'],
  ['rm -r src/empty', 'deletes 1 folder'],
  ['rm -f nothing src', 'finds nothing to delete'],
  ['rm a.txt $(cat list)', undefined],
  ['ls | xargs rm', undefined],
  ['cd - && rm a.txt', undefined],
  ['mv a.txt x && rm x', undefined],
  ['rm "a.txt', undefined],
  ['ssh web1 rm a.txt', undefined],
])('counts what %s deletes', async (command, note) => {
  expect(await noteOn(command, furnished())).toBe(note);
});

test('says how many of them git does not have', async () => {
  const at = furnished();
  at.sh('git init -q; git add a.txt');
  expect(await noteOn('rm *.txt', at)).toBe('deletes 2 files, 11 B, 1 not in git');
});
