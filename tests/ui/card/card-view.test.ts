import { expect, test } from 'vitest';
import { widthOf } from '../../../src/text/columns.js';
import { CardDialog } from '../../../src/ui/card/card-dialog.js';
import { cardRows } from '../../../src/ui/card/card-view.js';
import { coloured, commandCard, look, place } from '../samples.js';

const open = (card, width = 80) => new CardDialog(card, look).render(width, 40, false);

test('a command card has its place, command, notes and keys, also at 40 columns', () => {
  const card = commandCard("sed -i 's/8080/3000/' config/app.yml", { notes: ['edits 1 file', 'can be undone'] });
  expect(open(card, 40)).toEqual([
    ' change · alice@laptop · ~/site',
    " $ sed -i 's/8080/3000/' config/app.yml",
    '   edits 1 file · can be undone',
    ' [y] run  [e] edit  [i] insert  [n] no',
  ]);
});

test.each([
  [{ risk: 'danger' }, ' type yes to run  [e] edit  [i] insert  [n] no'],
  [{ choices: ['allow_reads', 'approve', 'decline'] }, ' [y] run  [n] no  [a] allow reads'],
  [{ choices: ['approve', 'scratch', 'approve_without_undo'] }, ' [y] run  [s] scratch pane  [u] run without undo'],
  [{ choices: ['approve', 'approve_alongside'] }, ' [y] run  [o] run alongside'],
])('the key line follows the card: %j', (rest, keyLine) => {
  expect(open(commandCard('ls', rest)).at(-1)).toBe(keyLine);
});

test('a reason that only repeats the command is left out', () => {
  const rows = (reason) => open({ ...commandCard('ls'), proposal: { kind: 'command', command: 'ls', reason } });
  expect(rows('to look')).toContain('   to look');
  expect(rows('ls')).toEqual(rows(undefined));
});

test('only this machine’s own home folder is shortened', () => {
  const header = (rest) => open(commandCard('ls', { place: { ...place, ...rest } }))[0];
  expect(header({ cwd: '/home/alice2' })).toBe(' change · alice@laptop · /home/alice2');
  expect(header({ remote: true, host: 'web1', via: 'ssh web1' })).toBe(
    ' change · alice@web1 · /home/alice/site · via ssh web1',
  );
});

test('a hookless card asks about the prompt, and a REPL card shows input', () => {
  expect(open(commandCard('ls', { place: { ...place, kind: 'hookless' } })).at(-2)).toMatch(/prompt is waiting/);
  const marked = { ...place, kind: 'hookless', remote: true, hasMarkedPrompt: true };
  expect(open(commandCard('ls', { place: marked })).join()).not.toMatch(/prompt is waiting/);
  const repl = open(commandCard('1 + 1', { place: { kind: 'repl', program: 'python', remote: false } }));
  expect(repl.slice(0, 2)).toEqual([' change · input to python', ' » 1 + 1']);
});

test('an edit is a coloured diff', () => {
  const proposal = { kind: 'edit', path: '/home/alice/a.yml', before: 'a\nport: 1\n', after: 'a\nport: 2\n' };
  const card = commandCard('', { proposal });
  expect(cardRows(card, 80, look)).toEqual([' change · edit ~/a.yml', ' @@ line 1', '  a', ' -port: 1', ' +port: 2']);
  expect(cardRows(card, 80, { ...look, theme: coloured }).at(-1)).toBe(` ${coloured.green('+port: 2')}`);
});

test('a card for sending has the destination and the size', () => {
  const proposal = { kind: 'send', destination: 'api.example.com', text: 'line\n'.repeat(400) };
  const rows = open(commandCard('', { proposal, choices: ['approve', 'edit', 'decline'] }));
  expect(rows[0]).toBe(' send · to api.example.com · 2 kB');
  expect(rows.at(-1)).toBe(' [y] send  [v] view  [e] edit  [n] no');
});

test('another kind of card names its own verb', () => {
  const keyLine = (verb) =>
    open(commandCard('', { proposal: { kind: 'other', summary: 'Undo', verb }, choices: ['approve'] })).at(-1);
  expect([keyLine('restore'), keyLine(), keyLine('a\x1b\nb')]).toEqual([' [y] restore', ' [y] go ahead', ' [y] a^[ b']);
});

test('a narrow card breaks between its notes', () => {
  const rows = open(commandCard('rm a', { notes: ['deletes 214 files, 31 MB', 'can be undone'] }), 40);
  expect(rows.slice(2, 4)).toEqual(['   deletes 214 files, 31 MB', '   can be undone']);
});

test('no field of a card can drive the terminal or overflow it', () => {
  const nasty = 'a\x1b]52;c;x\x07\r\u202e\x9b\t日本語\n'.repeat(4);
  const proposals = [
    { kind: 'command', command: nasty, reason: nasty },
    { kind: 'edit', path: nasty, after: nasty },
    { kind: 'send', destination: nasty, text: nasty },
    { kind: 'other', summary: nasty },
  ];
  for (const proposal of proposals) {
    const where = { ...place, user: nasty, cwd: nasty, via: nasty };
    for (const row of cardRows(
      commandCard('', { proposal, place: where, notes: [nasty], warnings: [nasty] }),
      24,
      look,
    )) {
      expect(row).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      expect(widthOf(row)).toBeLessThanOrEqual(24);
    }
  }
});
