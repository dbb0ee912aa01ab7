import { expect, test } from 'vitest';
import { forCard } from '../../../src/agent/gate/findings.js';
import { widthOf } from '../../../src/text/columns.js';
import { CardDialog } from '../../../src/ui/card/card-dialog.js';
import { paneWith, REQUEST } from '../pane/pane-with.js';
import { commandCard, look, place } from '../samples.js';

const at = (name) => `${place.cwd}/${name}`;
const changes = (kind, names) => names.map((name) => ({ path: at(name), kind }));
const numbered = (count, name) => Array.from({ length: count }, (_, index) => name(index));
const rehearsed = (fields) =>
  forCard({ status: 'ran', exitCode: 0, output: '', errors: '', changes: [], texts: [], ...fields });
const render = (rehearsal, width = 80, height = 20) =>
  new CardDialog(commandCard('sh job.sh', { rehearsal }), look).render(width, height, false);

const SMALL = rehearsed({
  output: 'done\n',
  changes: [...changes('changed', ['app.yml', '.git/index']), ...changes('created', ['out', 'out/a'])],
  texts: [{ path: at('app.yml'), before: 'host: a\nport: 80\n', after: 'host: a\nport: 90\n' }],
});
const HUGE = rehearsed({
  output: numbered(5000, (index) => `\x1b[2J\u202e${'長'.repeat(90)}\r${index}\n`).join(''),
  changes: [
    ...changes('deleted', ['build', ...numbered(300, (index) => `build/${index}.o`)]),
    ...changes(
      'changed',
      numbered(900, (index) => `${'deep/'.repeat(20)}\n\x1b${index}.txt`),
    ),
    ...changes('created', ['a']),
  ],
  texts: [{ path: at('a\x07'), before: `${'same '.repeat(40)}old\n`, after: `${'same '.repeat(40)}new\n` }],
});
const RUNNING = commandCard('sh job.sh', { rehearsal: { status: 'running' } });

test('a card marks the facts as a rehearsal’s', () => {
  expect(render(SMALL).slice(2)).toEqual([
    ' ┆ rehearsed in a sandbox · exit 0 · 1 changed, 1 created',
    ' ┆ changed app.yml',
    ' ┆ created out/a',
    ' ┆ diff    app.yml',
    ' ┆         -port: 80',
    ' ┆         +port: 90',
    ' ┆ printed done',
    ' [y] run  [e] edit  [i] insert  [n] no',
  ]);
});

test.each([
  [rehearsed({}), 'rehearsed in a sandbox · exit 0 · no file changed · no output'],
  [
    rehearsed({ status: 'cut', reason: 'it ran long', exitCode: undefined }),
    'rehearsal cut short: it ran long · no file changed so far',
  ],
  [{ status: 'skipped', reason: 'curl needs the network' }, 'not rehearsed: curl needs the network'],
])('and says when there are none: %#', (rehearsal, row) => expect(render(rehearsal)[2]).toBe(` ┆ ${row}`));

test.each([
  [80, 20],
  [80, 5],
  [40, 12],
  [24, 14],
])('at %i by %i, the facts fit as text, and never hold back the answer', (width, height) => {
  const rows = render(HUGE, width, height);
  expect(rows.length).toBeLessThanOrEqual(height);
  expect(rows.filter((row) => widthOf(row) > width || /[\p{Cc}\p{Cf}]/u.test(row))).toEqual([]);
  expect(rows.join('\n')).toMatch(/300 deleted.*\[y\] run.*\[v\] view all/s);
});

test('what is cut says how much is left, and a long line is shown where it differs', () => {
  expect(render(HUGE).join('\n')).toMatch(
    /deleted build\/ \(300 files\)\n.*\+89\d more.*-….*same old.*\+….*same new.*\+4,99\d more/s,
  );
});

test('a card that fills in keeps the letter that waits, and v shows the rest', () => {
  const { apply, press, screen } = paneWith([REQUEST, { type: 'proposal', card: RUNNING }]);
  expect(screen()).toContain('rehearsing in a sandbox…');
  press('v', 200);
  apply({ type: 'card_update', card: { ...RUNNING, rehearsal: HUGE } });
  press(300);
  expect(screen()).toMatch(/deleted build\/.*\[space\] more/s);
  expect(press('y\r')).toEqual([['answer', 'p1', { choice: 'approve' }]]);
});

test.each([
  ['a letter that waits', ['y', 350], [900]],
  ['an answer that comes just too late', [], ['y\r', 900]],
])('a card that lapses leaves no trace, and takes with it %s', (_, before, after) => {
  const { apply, press } = paneWith([REQUEST, { type: 'proposal', card: RUNNING }]);
  press(...before);
  expect(apply({ type: 'answer', id: 'p1', choice: 'lapsed' })).not.toContain('job.sh');
  expect(press(...after)).toEqual([]);
});

test('a card that is being edited is kept from lapsing', () => {
  expect(paneWith([REQUEST, { type: 'proposal', card: RUNNING }]).press('e\r')).toEqual([['keepCard', 'p1']]);
});
