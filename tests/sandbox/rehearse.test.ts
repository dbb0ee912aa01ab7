import { execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rehearse as rehearseHere } from '../../src/sandbox/rehearse.js';
import { writeFiles } from '../support/home.js';
import { missing, which } from '../support/programs.js';
import { noBubblewrap, processesWith, rehearsingAs, skipped, USERS } from './support.js';

const SECRET = 'hunter2-Zq81xw';

/** Stands for a bubblewrap before 0.11. Only the inner one of the two is given overlays, in a file. */
const OLD_BUBBLEWRAP = `#!/bin/sh
if [ "$1" = --args ] && grep -qa -e --overlay-src /dev/shm/arguments; then
  echo 'bwrap: Unknown option --overlay-src' >&2; exit 1
fi
exec /usr/bin/bwrap "$@"
`;

async function listening(...address) {
  const calls = [];
  const server = createServer((socket) => calls.push(socket.end()));
  await new Promise((resolve) => server.listen(...address, resolve));
  onTestFinished(() => server.close());
  return { calls, port: server.address().port };
}

describe.skipIf(noBubblewrap).each(USERS)('a rehearsal, as %s', (_, account) => {
  const project = rehearsingAs(account);

  function withoutOverlays(files) {
    const made = project({ ...files, 'bin/bwrap': OLD_BUBBLEWRAP });
    made.really('chmod +x ~/bin/bwrap');
    const environment = { HOME: made.home, PATH: `${made.home}/bin:/usr/bin:/bin` };
    return { ...made, old: { facts: { environment } } };
  }

  const CHANGING = `sed -i s/one/uno/ notes.txt; rm -r src; mkdir src; ln -s notes.txt link; chmod 700 ../sibling;
    echo x >> ~/.bashrc; find ~/far -name '*.txt' -delete; : >> ../sibling/s.txt; echo out; echo err >/dev/stderr; exit 3`;
  const CHANGED = [
    'changed .bashrc',
    'created app/link',
    'changed app/notes.txt',
    'deleted app/src/a.txt',
    'deleted app/src/deep',
    'deleted app/src/deep/b.txt',
    'deleted far/away/f.txt',
    'changed sibling',
  ];

  test('lists what changed, in the project and elsewhere, and writes nothing real', async () => {
    const { rehearse, describe, cwd } = project();
    const before = describe();
    const rehearsal = await rehearse(CHANGING);
    expect(rehearsal).toMatchObject({ status: 'ran', exitCode: 3, errors: 'err\n', changes: CHANGED });
    expect(rehearsal.output).toContain('out\n');
    expect(rehearsal.texts).toContainEqual({ path: join(cwd, 'notes.txt'), before: 'one\ntwo\n', after: 'uno\ntwo\n' });
    expect(describe()).toBe(before);
  });

  test('lists the same from a copy, which is capped, where there is no overlay', async () => {
    const { rehearse, outcomeOf, describe, old } = withoutOverlays({ 'app/.env': `KEY=${SECRET}` });
    const before = describe();
    expect(await rehearse(CHANGING, old)).toMatchObject({ status: 'ran', changes: CHANGED });
    expect(await outcomeOf('cat .env', old)).toMatchObject({ rehearsal: skipped(/\.env, which is hidden/) });
    expect(await rehearse('touch x', { ...old, limits: { copyFiles: 2 } })).toMatchObject(
      skipped(/copy of over 2 files/),
    );
    expect(describe()).toBe(before);
  });

  test('works in the home folder and in /, writes to /tmp, and finds a folder that only a script names', async () => {
    const { rehearse, home } = project();
    const from = async (cwd, command) => (await rehearse(command, { facts: { cwd } })).changes;
    expect(await from(home, 'mv sibling/*.txt far')).toEqual(['created far/s.txt', 'deleted sibling/s.txt']);
    expect(await from(home, `mv .bashrc ${home}.moved`)).toEqual([`created ${home}.moved`, 'deleted .bashrc']);
    expect(await from('/', `rm ${home.slice(1)}/.bashrc`)).toEqual(['deleted .bashrc']);
    expect(await from(join(home, 'app'), 'rm -f "$(echo ../f)ar/away/f.txt"')).toEqual(['deleted far/away/f.txt']);
  });

  test('renames a folder with git, from a subfolder, also when errors are thrown away', async () => {
    const { rehearse, really, cwd } = project();
    really('git init -q && git add . && git commit -qm first');
    const command = 'git mv deep low 2>/dev/null; git commit -qm moved; git log -1 --format=%an';
    const { changes, output } = await rehearse(command, { facts: { cwd: join(cwd, 'src') } });
    expect(output).toBe('Ann\n');
    expect(changes.filter((change) => !change.includes('.git'))).toEqual([
      'deleted app/src/deep',
      'deleted app/src/deep/b.txt',
      'created app/src/low',
      'created app/src/low/b.txt',
    ]);
  });

  test.each([
    ['a key', 'cat ~/.ssh/id_ed25519'],
    ["the project's", 'cp .env plain 2>/dev/null || true'],
    ['one deep in the project', 'grep -rl hunter src | xargs rm'],
    ["another project's", 'cat "$(echo ../f)ar/away/.env"'],
    ['one that is then deleted', 'gzip .env'],
    ["panemate's own", 'grep -rs . ~/.local/state'],
  ])('sees no credential file, and is skipped for it: %s', async (_, command) => {
    const names = [
      '.ssh/id_ed25519',
      'app/.env',
      'app/src/deep/tls.key',
      'far/away/.env',
      '.local/state/panemate/audit.jsonl',
    ];
    const { rehearse } = project(Object.fromEntries(names.map((name) => [name, SECRET])));
    expect(await rehearse(command)).toMatchObject(skipped(/hidden from a rehearsal/));
  });

  test('lists the deletion of a credential file without its text, and lets git read settings less their token', async () => {
    const { rehearse } = project({ 'app/.env': SECRET, '.gitconfig': `[github]\nuser = ann\ntoken = ${SECRET}\n` });
    expect(await rehearse('rm .env; git config --global -l')).toMatchObject({
      changes: ['deleted app/.env'],
      texts: [],
      output: 'github.user=ann\n',
    });
  });

  test('has the variables but for the secret ones', async () => {
    const variables = { COLOUR: 'teal', API_TOKEN: SECRET, MIRROR: `https://ann:${SECRET}@example.com` };
    const { rehearse } = project({ 'app/look.sh': 'env; cat /proc/[0-9]*/environ' }, variables);
    const { output } = await rehearse('sh look.sh | tr a-z A-Z');
    expect(output).toContain('COLOUR=TEAL');
    expect(output).not.toContain(SECRET.toUpperCase());
    expect(await rehearse('sh look.sh')).toMatchObject(skipped(/secret/));
  });

  test('reaches no socket, pipe, port or process, and says so though the command keeps quiet', async () => {
    const { rehearse, cwd, home, handOver, old } = withoutOverlays();
    const [socket, tcp] = await Promise.all([listening(join(home, 'far/socket')), listening(0, '127.0.0.1')]);
    execFileSync('mkfifo', [join(cwd, 'pipe')]);
    const pipe = openSync(join(cwd, 'pipe'), constants.O_RDONLY | constants.O_NONBLOCK);
    onTestFinished(() => closeSync(pipe));
    const sleeper = spawn('sleep', ['90'], { ...account, cwd: '/' });
    onTestFinished(() => sleeper.kill());
    writeFiles(cwd, { 'end.sh': `kill ${sleeper.pid}` });
    handOver();
    const connect = (family, address) =>
      `python3 -Sc 'import _socket as s; s.socket(s.${family}).connect_ex(${address})'`;
    expect(await rehearse(connect('AF_UNIX', '"../far/socket"'))).toMatchObject(
      skipped(/through ~\/far\/socket|forbids/),
    );
    expect(await rehearse(connect('AF_INET', `("127.0.0.1", ${tcp.port})`))).toMatchObject(skipped(/network/));
    for (const route of [{}, old])
      expect(await rehearse('echo x > pipe; true', route)).toMatchObject(skipped(/through pipe/));
    expect(await rehearse('sh end.sh')).toMatchObject(skipped(/running programs/));
    expect([socket.calls, tcp.calls, readSync(pipe, Buffer.alloc(1)), sleeper.signalCode]).toEqual([[], [], 0, null]);
  });

  test('reaches no pipe among packages, which a copy leaves in their place', async () => {
    const { rehearse, really, cwd, old } = withoutOverlays({ 'app/node_modules/a/index.js': 'a' });
    really('mkfifo node_modules/a/pipe');
    const pipe = openSync(join(cwd, 'node_modules/a/pipe'), constants.O_RDONLY | constants.O_NONBLOCK);
    onTestFinished(() => closeSync(pipe));
    const { output, reason } = await rehearse('echo x 1<> node_modules/a/pipe && cat node_modules/a/index.js', old);
    expect(output ?? reason).toMatch(/^a$|holds a pipe/);
    expect(readSync(pipe, Buffer.alloc(2))).toBe(0);
  });

  test('sees no device but the harmless ones, and those and /proc read-only', async () => {
    const { rehearse } = project({
      'app/look.sh':
        "find /dev -type b -o -type c; cut -d ' ' -f 5,6 /proc/self/mountinfo | grep -e ^/proc -e null >&2",
    });
    const { errors, texts } = await rehearse('sh look.sh > devices');
    const devices = texts[0].after
      .trim()
      .split('\n')
      .map((path) => path.slice('/dev/'.length));
    expect(devices.filter((name) => !/^(null|zero|full|u?random|tty|pts\/ptmx)$/.test(name))).toEqual([]);
    expect(errors).toMatch(/^\/proc ro/m);
    // Otherwise their times and modes could be changed.
    expect(errors).toMatch(/^\/dev\/null ro/m);
  });

  test.each([
    ['rm -i notes.txt', /person/],
    ['sh -c "$(echo \'$EDITOR\') notes.txt"', /person/],
    ['ln -f notes.txt x; echo more >> twin', /twin has other names/],
    ['sh start.sh', /leaves a program running/],
  ])('is skipped where the real run would go otherwise: %s', async (command, reason) => {
    const { rehearse, really } = project({ 'app/start.sh': 'sleep 90 >/dev/null 2>&1 &' });
    really('ln src/a.txt twin');
    expect(await rehearse(command)).toMatchObject(skipped(reason));
  });

  test.each([
    ['while :; do :; done', { milliseconds: 300 }, /ran for over 0.3 s|in time/],
    ['yes', {}, /printed over 1 MB/],
    ['cat /dev/zero > huge', { diskBytes: 2e6 }, /wrote over 2 MB/],
    ['for n in 1 2 3 4; do head -c 900000 /dev/zero > $n; done', { diskBytes: 2e6 }, /wrote over 2 MB/],
    ['seq 200 | xargs touch', { files: 100 }, /changed over 100 files/],
    ['seq 30 | xargs -P 30 -I{} sleep 90', { processes: 20 }, /started over 20 processes/],
    ['{ head -c 30000000 /dev/zero; sleep 90; } | tail -n 1', { memoryBytes: 20e6 }, /took over 20 MB of memory/],
  ])('is cut at its cap: %s', async (command, limits, reason) => {
    const { rehearse, describe } = project();
    const before = describe();
    const rehearsal = await rehearse(command, { limits });
    expect(rehearsal.reason).toMatch(reason);
    // On a busy machine the time can be up before the sandbox has started.
    if (!rehearsal.reason.includes('in time')) expect(rehearsal.status).toBe('cut');
    expect(describe()).toBe(before);
  });

  test.each([false, true])(
    'leaves no process, mount or folder when panemate is killed (copy moved: %s)',
    async (movesProject) => {
      const { start, request, home } = project({ 'tmp/.keep': '' });
      const environment = { HOME: home, PATH: '/usr/bin:/bin', TMPDIR: join(home, 'tmp') };
      const seconds = `90.${process.pid}`;
      const child = start();
      child.send(request(`touch made; sleep ${seconds}; true`, { facts: { environment }, movesProject }));
      await expect.poll(() => processesWith(`sleep\0${seconds}`)).not.toEqual([]);
      child.kill('SIGKILL');
      await expect.poll(() => [processesWith(seconds), readdirSync(join(home, 'tmp'))]).toEqual([[], ['.keep']]);
      expect(readFileSync('/proc/self/mountinfo', 'utf8')).not.toContain(home);
    },
  );

  test("on macOS's route, runs in a copy of the project and of nothing else", async () => {
    const { rehearse, cwd, describe } = project({ 'app/.env': SECRET });
    const [moved, before] = [{ movesProject: true }, describe()];
    expect(await rehearse('mv src/deep low; pwd', moved)).toMatchObject({
      output: `${cwd}\n`,
      changes: ['created app/low', 'created app/low/b.txt', 'deleted app/src/deep', 'deleted app/src/deep/b.txt'],
    });
    expect(await rehearse('cat .env', moved)).toMatchObject(skipped(/hidden/));
    expect(await rehearse('rm ../sibling/s.txt', moved)).toMatchObject(skipped(/only the project/));
    expect(await rehearse('ln -s "$PWD" here', moved)).toMatchObject(skipped(/is a copy/));
    expect(describe()).toBe(before);
  });
});

describe.skipIf(noBubblewrap)('a rehearsal', () => {
  const project = rehearsingAs({});

  test.skipIf(missing('zsh', 'fish')).each([
    ['bash', 'note a; echo "${BASH_VERSION:+its own}"'],
    ['zsh', 'note a; print ${ZSH_VERSION:+its own}'],
    ['fish', 'for n in a; tool $n; end; set -q FISH_VERSION; and echo its own'],
  ])("runs in %s, with its aliases and a version manager's PATH", async (program, command) => {
    const { rehearse, really, home } = project({
      '.tools/shims/tool': '#!/bin/sh\nexec ~/.tools/v/1/tool "$@"',
      '.tools/v/1/tool': '#!/bin/sh\ntouch "$1"',
    });
    really('chmod -R +x ~/.tools');
    const environment = { HOME: home, SHELL: which(program), PATH: `${home}/.tools/shims:/usr/bin:/bin` };
    const aliases = new Map(
      program === 'fish'
        ? []
        : [
            ['note', 'mark'],
            ['mark', 'tool'],
          ],
    );
    expect(await rehearse(command, { facts: { program, environment, aliases } })).toMatchObject({
      output: 'its own\n',
      changes: ['created app/a'],
    });
  });

  test.each([
    ['sudo touch x', /another user/],
    ['ls | xargs curl -O', /network/],
    ['ssh nowhere.invalid uptime', /network|another machine/],
    ['vim notes.txt', /person/],
    ['pkill no-such-program', /running programs/],
    ['systemctl restart no-such-unit', /systemctl/],
    ['ps > list', /ps, which is not the same/],
    ['echo 1 > /proc/sys/no-such-setting', /\/proc/],
    ['make &', /leaves a program running/],
    ['mkcd a', /function of your shell/],
    ['rm -r "$build"/*', /\$build is not exported/],
    ['export A=1', /acts on your shell/],
  ])('is skipped, with the reason: %s', async (command, reason) => {
    const { rehearse } = project();
    expect(await rehearse(command, { facts: { functions: new Set(['mkcd']) } })).toMatchObject(skipped(reason));
  });

  test.each(['df . | tail -1', 'ulimit -n'])("gives no output that is only the sandbox's: %s", async (command) => {
    expect(await project().rehearse(command)).toEqual({
      status: 'ran',
      reason: expect.stringContaining('left out'),
      output: '',
      errors: '',
      changes: [],
      texts: [],
    });
  });

  test('is skipped where there is no sandbox', async () => {
    const { outcomeOf, home } = project();
    expect(await outcomeOf('touch x', { facts: { environment: { HOME: home, PATH: '/nowhere' } } })).toEqual({
      rehearsal: skipped(/not installed/),
      hasNoSandbox: true,
    });
  });

  test('hides credentials that are links into a folder of dotfiles', async () => {
    const { rehearse, really } = project({
      'dots/netrc': SECRET,
      'dots/ssh/work': SECRET,
      'dots/npmrc': `_authToken=${SECRET}\nfund=false\n`,
    });
    really('cd && ln -s dots/netrc .netrc && ln -s dots/ssh .ssh && ln -s dots/npmrc .npmrc');
    for (const command of ['cat ~/.netrc', 'cat ~/dots/ssh/*'])
      expect(await rehearse(command)).toMatchObject(skipped(/hidden/));
    expect(await rehearse('cat ~/.npmrc; rm ~/dots/netrc')).toMatchObject({
      output: 'fund=false\n',
      changes: ['deleted dots/netrc'],
      texts: [],
    });
  });

  test('of a search or a copy takes the hidden files that it comes upon for empty, and says so', async () => {
    const { rehearse, outcomeOf } = project({ 'app/.env': `two=${SECRET}`, 'app/src/deep/tls.key': 'two' });
    expect(await rehearse("grep -rE 'two|hidden' .")).toEqual({
      status: 'ran',
      reason: expect.stringMatching(/^private files such as (\.env|src.deep.tls.key) were empty/),
      output: './notes.txt:two\n',
      errors: '',
      changes: [],
      texts: [],
    });
    expect(await rehearse('grep two .env')).toMatchObject(skipped(/hidden/));
    const packs = 'tar czf ../app.tgz .';
    expect(await rehearse(packs)).toMatchObject({
      reason: expect.stringMatching(/empty/),
      changes: ['created app.tgz'],
    });
    expect(await outcomeOf(packs, { keeps: true })).toMatchObject({ rehearsal: skipped(/hidden/) });
  });

  test('finds the folder that a script names among a crowd of them', async () => {
    const { rehearse } = project(Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`d${at}/f`, ''])));
    expect((await rehearse('rm -rf "$(echo ../d)78"')).changes).toEqual(['deleted d78', 'deleted d78/f']);
  });

  test.skipIf(missing('npm'))("does without npm's look for updates, and its log", async () => {
    const PATH = [which('npm'), process.execPath].map(dirname).join(':');
    const files = { 'app/package.json': '{"scripts":{"test":"touch made"}}', '.npm/_logs/.keep': '' };
    const { rehearse } = project(files, { PATH: `${PATH}:/usr/bin:/bin` });
    expect(await rehearse('npm test')).toMatchObject({ exitCode: 0, changes: ['created app/made'] });
  });

  test('keeps the new contents on request', async () => {
    const { kept } = await project().outcomeOf(
      'mkdir -m 750 d; printf hi > d/f; chmod 600 d/f; ln -s f d/l; rm notes.txt',
      { keeps: true },
    );
    expect(kept.map(({ after }) => after)).toEqual([
      { type: 'folder', mode: 0o750 },
      { type: 'file', mode: 0o600, bytes: Buffer.from('hi') },
      { type: 'link', target: 'f' },
      undefined,
    ]);
  });

  test('notices a credential file that comes to a folder too large to search each time', async () => {
    const { rehearse, really } = project();
    really("seq -f '%0200g' 1500 | xargs touch");
    expect((await rehearse('touch x')).changes).toEqual(['created app/x']);
    really(`echo ${SECRET} > server.pem`);
    expect(await rehearse('sh -c "cat s*.pe?"')).toMatchObject(skipped(/server\.pem/));
  });

  test('ends, and rejects, when its signal aborts', async () => {
    const { facts } = project().request();
    const [stop, seconds] = [new AbortController(), `91.${process.pid}`];
    const running = rehearseHere(`sleep ${seconds}; true`, facts, stop.signal);
    await expect.poll(() => processesWith(`sleep\0${seconds}`)).not.toEqual([]);
    stop.abort();
    await expect(running).rejects.toThrow(/abort/);
    expect(processesWith(seconds)).toEqual([]);
  });
});
