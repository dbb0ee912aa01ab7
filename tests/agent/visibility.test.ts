import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';
import { fileTurn } from '../tools/file-turn.js';

const STATE = '.local/state/panemate';
const files = {
  'Documents/diary.txt': 'dear PRIVATE\n',
  'Documents/PRIVATE-letter.txt': '',
  'todo.txt': 'milk\n',
  '.bash_history': 'echo PRIVATE\n',
  '.config/panemate/mcp.json': '{"note": "PRIVATE"}',
  [`${STATE}/undo/1/copy`]: 'dear PRIVATE\n',
  [`${STATE}/notes`]: 'dear PRIVATE\n',
};
const project = { 'main.py': 'print(1)\n', 'src/lib.py': 'pass\n' };
const prepare = (home) => symlinkSync('../Documents', join(home, 'app/docs'));
const sent = ({ ollama }) => JSON.stringify(ollama.requests);
const asked = ({ cards }) => cards().flatMap(({ risk, choices }) => (choices.length > 0 ? risk : []));

async function tryTool(name, args, options) {
  const talk = await fileTurn(name, args, { files, project, prepare, answers: ['decline'], ...options });
  // Whatever the call left in the history goes with the next request.
  if (talk.ollama.requests.length === 1) await talk.conversation.send('and now');
  return talk;
}

describe('a tool', () => {
  test.each([
    ['read_file', { path: '~/Documents/diary.txt' }, ['read']],
    ['read_file', { path: '../Documents/diary.txt' }, ['read']],
    ['read_file', { path: 'docs/diary.txt' }, ['read']],
    ['read_file', { path: 'docs/../todo.txt' }, ['read']],
    ['read_file', { path: '~/.bash_history' }, ['danger']],
    ['read_file', { path: '~/.config/panemate/mcp.json' }, ['danger']],
    ['read_file', { path: `~/${STATE}/notes` }, ['danger']],
    ['read_file', { path: `~/${STATE}/undo/1/copy` }, []],
    ['read_file', { path: 'docs/absent' }, []],
    ['list_files', { path: '~' }, ['read']],
    ['list_files', { path: 'docs' }, ['read']],
    ['search_files', { pattern: 'dear', path: '~' }, ['read']],
    ['search_files', { pattern: 'dear', path: 'docs/diary.txt' }, ['read']],
    ['search_files', { pattern: 'dear', path: `~/${STATE}` }, []],
    ['search_files', { pattern: 'dear' }, []],
    ['edit_file', { path: 'docs/diary.txt', old_text: 'dear PRIVAT0', new_text: 'x' }, []],
    ['edit_file', { path: 'docs/absent', old_text: 'a', new_text: 'x' }, []],
  ])('%s %o shows nothing from outside the project in auto mode, and asks %j', async (name, args, risks) => {
    const talk = await tryTool(name, args, { flags: { mode: 'auto' } });
    expect(asked(talk)).toEqual(risks);
    expect(sent(talk)).not.toMatch(/PRIVATE|milk/);
  });

  test.each([
    ['read_file', { path: 'todo.txt' }, []],
    ['read_file', { path: 'Documents/diary.txt' }, ['read']],
    ['read_file', { path: 'private-letter.md' }, []],
    ['read_file', { path: '.bash_history' }, ['danger']],
    ['list_files', {}, ['read']],
    ['search_files', { pattern: 'dear' }, ['read']],
  ])('in the home folder, which is no project, %s %o asks %j', async (name, args, risks) => {
    const talk = await tryTool(name, args, { project: undefined, prepare: undefined });
    expect(asked(talk)).toEqual(risks);
    expect(sent(talk)).not.toContain('PRIVATE');
  });

  test('sees the whole repository from a subfolder, but not a home folder that is one', async () => {
    const inRepository = { ...files, 'app/.git/HEAD': '', '.git/HEAD': '' };
    const replies = [proposes('cd src'), ...['../main.py', '~/todo.txt'].map((path) => calls('read_file', { path }))];
    const talk = await converse(replies, { files: inRepository, project, flags: { mode: 'auto' } });
    await talk.conversation.send('go');
    expect(talk.of('tool_result').map(({ status }) => status)).toEqual(['ok', 'ok', 'cancelled']);
  });

  test('an approved search of the home folder passes over history and all that panemate keeps', async () => {
    const { result } = await tryTool('search_files', { pattern: 'PRIVATE', path: '~' }, { answers: ['approve'] });
    expect(result.output).toMatch(/^~\/Documents\/diary\.txt:1: dear PRIVATE\n\[Files with credentials[^\n]*$/);
  });

  test("panemate's state is known by its own setting, also inside the project", async () => {
    const moveState = (home, { environment }) => {
      environment.XDG_STATE_HOME = join(home, 'app/var');
    };
    const options = { project: { 'var/panemate/undo/copy': 'PRIVATE' }, prepare: moveState, flags: { yes: true } };
    expect(sent(await tryTool('search_files', { pattern: 'priv' }, options))).not.toContain('PRIVATE');
    expect((await tryTool('read_file', { path: 'var/panemate/undo/copy' }, options)).result.output).toMatch(/no tool/);
  });

  test('asks once for a file, and not for one that the user has named', async () => {
    const paths = ['docs/diary.txt', '~/Documents/diary.txt', '~/todo.txt'];
    const replies = [...paths.map((path) => calls('read_file', { path })), says('Read.')];
    const talk = await converse(replies, { files, project, answers: ['approve'] });
    prepare(talk.home);
    await talk.conversation.send(`see @~/todo.txt, @~/.bash_history and @~/${STATE}/undo/1/copy`);
    expect(talk.of('tool_result').map(({ output }) => output)).toEqual(['dear PRIVATE', 'dear PRIVATE', 'milk']);
    expect(asked(talk)).toEqual(['read']);
    expect(JSON.stringify(talk.ollama.requests[0])).toMatch(/^(?!.*PRIVATE).*milk/);
  });

  test.each([
    ['~/Documents/diary.txt', 'ok'],
    ['~/.bash_history', 'cancelled'],
  ])('with --yes, a read of %s is %s', async (path, status) => {
    const { result } = await tryTool('read_file', { path }, { flags: { yes: true }, answers: [] });
    expect(result.status).toBe(status);
  });
});

describe('a command', () => {
  test.each([
    ['cat ~/Documents/diary.txt', { mode: 'auto' }, /diary\.txt, which is outside the project/],
    ['cd ~/Documents', { mode: 'auto' }, /leaves the project/],
    ['grep -r dear ~', { yes: true }, /which is among/],
    ['cat ~/.bash_history', { yes: true }, /history file/],
    [`cat ~/${STATE}/undo/1/copy`, { yes: true }, /panemate's own records/],
  ])('%s asks with %o, and says why', async (command, flags, note) => {
    const talk = await converse([proposes(command)], { files, project, flags });
    expect(await talk.conversation.send('go')).toBe('needs_approval');
    expect(talk.cards()[0].notes.join()).toMatch(note);
  });
});

describe('after cd through a symbolic link', () => {
  async function inLinkedFolder(reply, options) {
    const talk = await converse([proposes('cd current'), reply, says('Done.')], {
      project: { '.git/HEAD': '', 'conf.txt': 'beside the link\n', 'releases/conf.txt': 'port = 1\n' },
      ...options,
    });
    mkdirSync(join(talk.cwd, 'releases/v1'));
    symlinkSync('releases/v1', join(talk.cwd, 'current'));
    symlinkSync(join(talk.home, '.bashrc'), join(talk.cwd, 'releases/rc.bak'));
    writeFileSync(join(talk.home, '.bashrc'), '');
    await talk.conversation.send('go');
    return { ...talk, text: (path) => readFileSync(join(talk.cwd, path), 'utf8') };
  }

  test.each([
    ['edit_file', { path: '../conf.txt', old_text: '1', new_text: '2' }],
    ['write_file', { path: '../conf.txt', content: 'port = 2\n' }],
  ])('%s reads, shows and writes the one file that the shell means', async (name, args) => {
    const options = { flags: { tools: `run_command,${name}` }, answers: ['approve', 'approve'] };
    const { text, cards, cwd } = await inLinkedFolder(calls(name, args), options);
    expect(cards()[1].proposal).toMatchObject({ path: join(cwd, 'releases/conf.txt'), before: 'port = 1\n' });
    expect([text('releases/conf.txt'), text('conf.txt')]).toEqual(['port = 2\n', 'beside the link\n']);
  });

  test.each([
    ['read_file', { path: '../conf.txt' }, 'port = 1'],
    ['search_files', { pattern: '.', path: '../conf.txt' }, '../conf.txt:1: port = 1'],
    ['list_files', { path: '..', glob: '*.bak' }, '../rc.bak'],
  ])('%s means that folder too', async (name, args, output) => {
    const { of } = await inLinkedFolder(calls(name, args), { flags: { tools: `run_command,${name}`, mode: 'auto' } });
    expect(of('tool_result')[1].output).toBe(output);
  });

  test('a command is rated by the file that it would write', async () => {
    const { cards } = await inLinkedFolder(proposes('echo x >> ../rc.bak'), { flags: { yes: true } });
    expect(cards()[1].risk).toBe('danger');
  });
});

test.each([
  `~/${STATE}/consents.json`,
  `~/${STATE}/memory.md`,
  '~/.config/panemate/tools/new.ts',
  '.git/hooks/pre-commit',
  '.git/config',
  '~/.gitconfig',
  'hooks/pre-push',
])('--yes does not cover a write to %s', async (path) => {
  const { result, cards } = await fileTurn(
    'write_file',
    { path, content: 'x' },
    {
      project: { '.git/hooks/pre-commit.sample': '' },
      prepare: (home) => symlinkSync('.git/hooks', join(home, 'app/hooks')),
      flags: { yes: true },
      answers: [],
    },
  );
  expect([result.status, cards()[0].risk]).toEqual(['cancelled', 'danger']);
});
