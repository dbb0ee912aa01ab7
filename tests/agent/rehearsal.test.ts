import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { openSession } from '../../src/session/open.js';
import { commandLine, lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { missing } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { programFolder } from '../support/setup.js';

const NO_SANDBOX = missing('bwrap');
const FILES = { 'notes.txt': 'one\ntwo\n', 'old.txt': 'old\n' };

async function turn(commands, { env, project, ...options } = {}) {
  const replies = commands.map((command) => (typeof command === 'string' ? proposes(command) : command));
  const talk = await converse([...replies, says('Done.')], {
    project: { ...FILES, ...project },
    env: { PANEMATE_REHEARSE: '', ...env },
    ...options,
  });
  // Under load a quick rehearsal would come late too. The cards that open early have a test of their own.
  if (!options.isLive) talk.conversation.options.rehearses = 'to_the_end';
  const text = (name) => readFileSync(join(talk.cwd, name), 'utf8');
  return { ...talk, text, go: () => talk.session.send({ text: 'go' }) };
}

describe.skipIf(NO_SANDBOX)('a card', () => {
  test('holds what the command did, as plain data, while nothing real has changed', async () => {
    const seen = [];
    const look = () => seen.push(talk.text('notes.txt'), talk.text('old.txt')) && 'approve';
    const talk = await turn(['echo three >> notes.txt; mv old.txt new.txt; echo moved'], { answers: [look] });
    await talk.go();
    const at = (name) => join(talk.cwd, name);
    expect(seen).toEqual(Object.values(FILES));
    expect(JSON.parse(JSON.stringify(talk.cards()[0].rehearsal))).toEqual({
      status: 'ran',
      exitCode: 0,
      counts: { created: 1, changed: 1, deleted: 1 },
      changes: [
        { path: at('old.txt'), kind: 'deleted' },
        { path: at('notes.txt'), kind: 'changed' },
        { path: at('new.txt'), kind: 'created' },
      ],
      output: { lines: ['moved'], total: 1 },
      diffs: expect.arrayContaining([{ path: at('notes.txt'), lines: ['+three'], total: 1 }]),
    });
    expect(talk.of('tool_result')[0].changed).toBe('deleted old.txt; changed notes.txt; created new.txt, as rehearsed');
  });

  test('is followed by a line on where the real run differed', async () => {
    const meddle = () => writeFileSync(join(talk.cwd, 'flag'), '') ?? 'approve';
    const talk = await turn(['mkdir d; test -e flag && touch d/b || touch a'], { answers: [meddle] });
    await talk.go();
    expect(talk.of('tool_result')[0].changed).toBe(
      'created d/b · not in the rehearsal: created d/b · only in the rehearsal: created a',
    );
  });

  test('is followed by that line as a notice, where the checkpoint is too large to wait for', async () => {
    const project = Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`many/${index}`, '']));
    const { go, of } = await turn(['rm old.txt'], { project, answers: ['approve'] });
    await go();
    await expect
      .poll(() => of('notice').map(({ message }) => message))
      .toContain('`rm old.txt`: deleted old.txt, as rehearsed');
  });

  test('counts a new time as a change only where it is meant', async () => {
    const { go, of } = await turn(['sed -i s/old/new/ *.txt', 'touch -t 200001010000 old.txt'], {
      answers: ['approve', 'approve'],
    });
    await go();
    expect(of('tool_result').map(({ changed }) => changed)).toEqual(Array(2).fill('changed old.txt, as rehearsed'));
  });

  test.each([
    ['echo x >> ~/.bashrc', 'danger', /in the rehearsal it creates ~\/.bashrc, which is a shell start-up file/],
    ['rm -r data', 'danger', /in the rehearsal it deletes the folder data/],
    ['rm -r build; mv data kept', 'change', /can be undone/],
  ])('for a script that does `%s` is a %s', async (script, risk, note) => {
    const project = { 'job.sh': script, 'data/a': '', 'build/b': '' };
    const { go, cards } = await turn(['sh job.sh'], { project, answers: ['decline'] });
    await go();
    expect(cards()).toMatchObject([{ risk, notes: expect.arrayContaining([expect.stringMatching(note)]) }]);
  });

  test('keeps its rating when the rehearsal did nothing, and an edit is rehearsed afresh', async () => {
    const answers = [{ choice: 'edit', text: 'cat absent' }, 'decline'];
    const { go, cards } = await turn(['rm -rf absent'], { answers });
    await go();
    expect(cards()).toMatchObject([
      { risk: 'danger', rehearsal: { exitCode: 0, changes: [] } },
      { warnings: [expect.stringMatching(/^It failed in the rehearsal: cat: absent/)], rehearsal: { exitCode: 1 } },
    ]);
  });

  test('promises undo of what the rehearsal touched outside the project, and keeps its word', async () => {
    const project = { 'job.sh': 'cd; echo new > conf/a; rm conf/b; mkdir -p made/deep' };
    const talk = await turn(['sh job.sh'], {
      project,
      files: { 'conf/a': 'a', 'conf/b': 'b' },
      answers: ['approve', 'approve'],
    });
    await talk.go();
    expect(talk.cards()[0].notes.at(-1)).toMatch(/^can be undone in ~\/app, ~\/conf\/a, ~\/conf\/b and ~\/made;/);
    expect(talk.of('tool_result')[0].changed).toMatch(/~\/conf\/a.*as rehearsed$/);
    await talk.slash('/undo');
    expect([talk.text('../conf/a'), talk.text('../conf/b'), existsSync(join(talk.home, 'made'))]).toEqual([
      'a',
      'b',
      false,
    ]);
  });

  test('says why it was skipped, and only once that there is no sandbox', async () => {
    const skipped = await turn(['kill -0 1'], { answers: ['decline'] });
    await skipped.go();
    expect(skipped.cards()[0].rehearsal).toEqual({ status: 'skipped', reason: expect.stringMatching(/^kill /) });

    const PATH = `${programFolder({ bwrap: 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1' })}:${process.env.PATH}`;
    const { go, cards, text } = await turn(['echo a > a', 'echo b > b'], {
      env: { PATH },
      answers: ['approve', 'approve'],
    });
    await go();
    expect([...cards().map(({ rehearsal }) => rehearsal?.status), text('b')]).toEqual(['skipped', undefined, 'b\n']);
  });

  test('is not rehearsed for a read that runs unasked', async () => {
    const { go, of, conversation } = await turn(['ls'], { flags: { mode: 'auto' }, isLive: true });
    await go();
    expect([conversation.options.rehearses, of('rehearsing')]).toEqual(['for_cards', []]);
  });

  test('opens before a slow rehearsal ends, and then fills in or lapses', async () => {
    // Each sleeps past the hold. All run at once, so that it is waited out once.
    const slow = async (script, answers, then = []) => {
      const talk = await turn([`sleep 2.1; ${script}`, ...then], {
        isLive: true,
        answers,
        project: { 'job.sh': 'rm -r data', 'data/a': '' },
      });
      const ended = talk.go();
      await expect.poll(() => talk.cards()[0]?.rehearsal).toEqual({ status: 'running' });
      return { ...talk, ended, first: talk.cards()[0] };
    };
    const waits = () => undefined;
    async function fills() {
      const { session, of, first, ended } = await slow('touch a', [waits]);
      await expect.poll(() => of('card_update')).toMatchObject([{ card: { id: first.id } }]);
      expect(session.snapshot().openCards).toMatchObject([{ id: first.id, rehearsal: { counts: { created: 1 } } }]);
      expect(session.answer(first.id, { choice: 'decline' })).toBe('taken');
      await ended;
    }
    async function isRaised() {
      const { session, of, cards, first, ended } = await slow('sh job.sh', [waits, waits]);
      await expect.poll(() => cards()[1]).toMatchObject({ risk: 'danger', rehearsal: { status: 'ran' } });
      expect([of('answer')[0].choice, of('rehearsing').length]).toEqual(['lapsed', 1]);
      expect(session.answer(first.id, { choice: 'approve' })).toBe('stale');
      session.stop();
      await ended;
    }
    async function goesBack() {
      const { of, ended, ollama } = await slow('cat absent', [waits]);
      await ended;
      expect([of('answer')[0].choice, lastMessage(ollama.requests[1])]).toEqual([
        'lapsed',
        expect.stringMatching(/absent: No such/),
      ]);
    }
    async function isKeptForEditing() {
      const keep = (card) => void queueMicrotask(() => talk.session.keepCard(card.id));
      const talk = await turn(['sleep 9; cat absent'], { isLive: true, answers: [keep] });
      void talk.go();
      await expect.poll(() => talk.of('card_update')).toMatchObject([{ card: { rehearsal: { status: 'skipped' } } }]);
      expect(talk.of('answer')).toEqual([]);
    }
    async function isAnsweredEarly() {
      const { go, text } = await turn(['test -e flag || sleep 9; echo ran > a'], {
        isLive: true,
        answers: [(card) => writeFileSync(join(card.place.cwd, 'flag'), '') ?? 'approve'],
      });
      expect([await go(), text('a')]).toEqual(['complete', 'ran\n']);
    }
    async function isHeldOnce() {
      const files = { '.config/panemate/config.toml': 'commands.allow = ["sh job.sh"]' };
      const project = { 'job.sh': 'test -n "$PANEMATE_REHEARSE" || sleep 9' };
      const env = { PANEMATE_REHEARSE: 'auto' };
      const { go, of } = await turn(['sh job.sh', 'sh job.sh'], { isLive: true, files, project, env });
      expect([await go(), of('tool_result').length, of('rehearsing').length]).toEqual(['complete', 2, 1]);
    }
    await Promise.all([isHeldOnce(), fills(), isRaised(), goesBack(), isKeptForEditing(), isAnsweredEarly()]);
  });
});

describe.skipIf(NO_SANDBOX)('a faulty command', () => {
  test('goes back to the local model with its cure, and gets no card', async () => {
    const { go, cards, of, ollama } = await turn(['wc -l ntoes.txt | sort', 'wc -l notes.txt'], {
      answers: ['approve'],
    });
    await go();
    expect(lastMessage(ollama.requests[1])).toMatch(/ntoes.txt: No such file.*\n.*instead: wc -l notes.txt \| sort$/);
    expect(of('tool_result')[0].summary).toMatch(/^Sent back `wc -l ntoes.txt \| sort`.*No such file/);
    expect(cards().map(({ proposal }) => proposal.command)).toEqual(['wc -l notes.txt']);
  });

  test.each([
    ['a third in a row', ['cat a', 'cat b', 'cat c']],
    ['one that comes again', ['cat a', 'cat a']],
  ])('%s gets its card, with the fault', async (_, commands) => {
    const { go, cards } = await turn(commands, { answers: ['decline'] });
    expect(await go()).toBe('declined');
    expect(cards()).toMatchObject([
      { proposal: { command: commands.at(-1) }, rehearsal: { fault: expect.any(String) } },
    ]);
  });

  test('tells no model on another machine of its output: not at once, nor by a brief, a switch or a resumed digest', async () => {
    const gemini = await scriptedGemini([says('Look.'), proposes('cat gone'), says('Hello.'), says('Hello.')]);
    const replies = ['cat absent', calls('above_my_paygrade', { question: 'Why?' })];
    const talk = await turn(replies, { env: gemini.env, answers: ['approve', 'approve', 'decline'] });
    await talk.go();
    expect(JSON.stringify(talk.ollama.requests)).toContain('No such file');
    await talk.slash('/model gemini');
    expect(await talk.go()).toBe('declined');
    expect(talk.cards().at(-1).rehearsal.fault).toMatch(/gone/);
    await talk.session.close();

    const { environment, shell, cwd } = talk;
    const settings = loadSettings(environment);
    const resumed = await openSession({ environment, shell, cwd, settings, resume: true, provider: 'gemini' });
    await resumed.send({ text: 'and now?' });
    expect(resumed.conversation.thread.compact({ lastStepOnly: true })).toBe(true);
    await resumed.send({ text: 'and then?' });
    await resumed.close();
    expect(gemini.requests).toHaveLength(4);
    expect(JSON.stringify(gemini.requests.at(-1))).toContain('failed its rehearsal');
    const shown = talk.cards().filter(({ proposal }) => proposal.kind === 'send');
    expect(JSON.stringify([gemini.requests, shown])).not.toContain('No such file');
  });
});

test.skipIf(NO_SANDBOX)(
  '`ask --yes` rehearses only with --rehearse, and then runs nothing that it raises to danger',
  async () => {
    const files = { 'job.sh': 'echo x >> ~/.bashrc' };
    const replies = [proposes('touch a'), says('Done.'), proposes('sh job.sh')];
    const { ask, home } = await commandLine(replies, { files });
    expect((await ask(['--yes', 'go'])).of('proposal')[0]).not.toHaveProperty('rehearsal');
    const { status, of } = await ask(['--yes', '--rehearse', 'go']);
    const changes = [{ path: join(home, '.bashrc'), kind: 'created' }];
    expect(of('proposal')).toMatchObject([{ risk: 'danger', rehearsal: { status: 'ran', exit_code: 0, changes } }]);
    expect([status, existsSync(changes[0].path)]).toEqual([3, false]);
  },
);

test("a model's slip is mended before its card, and both the user and the model are told", async () => {
  const talk = await turn(['find . -size +1KB -name *.txt'], {
    env: { PANEMATE_REHEARSE: 'off' },
    answers: ['approve'],
  });
  await talk.go();
  const mended = "find . -size +1k -name '*.txt'";
  expect(talk.cards()[0]).toMatchObject({
    proposal: { command: mended },
    notes: expect.arrayContaining([expect.stringMatching(/^mended: /)]),
  });
  expect(lastMessage(talk.ollama.requests[1])).toContain(`[It was corrected to: ${mended}]`);
});

test.skipIf(NO_SANDBOX)('a command that deletes more than was asked for goes back with the cure', async () => {
  const talk = await turn(['rm logs/*', 'rm logs/*.log'], {
    project: { 'logs/a.log': '', 'logs/keep.md': '' },
    answers: ['decline'],
  });
  await talk.session.send({ text: 'delete the .log files' });
  expect(lastMessage(talk.ollama.requests[1])).toContain(
    "It also deletes keep.md.\nDelete only names that match '*.log'.",
  );
  expect(talk.cards().map(({ proposal }) => proposal.command)).toEqual(['rm logs/*.log']);
});
