import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isIgnored } from '../../../src/terminal/pane/hooks/history-ignore.js';
import { withoutPrivateCommands, withoutTypedAhead } from '../../../src/terminal/pane/observe/private-lines.js';
import { missing, SHELLS } from '../../support/programs.js';
import { enterCommand, PROMPT, startShell } from '../../support/shells.js';
import { isAlive } from '../subprocess/running.js';
import { attached, attachTo, finished, lastLine } from './attached.js';

const isMissing = missing('tmux', ...SHELLS);
/** Without the parentheses dash would use vfork, in the middle of which Ctrl-Z hangs it. */
const files = {
  'job.sh': 'echo $$ >pid; echo "began $1"; until test -e free; do (sleep 0.02); done; echo "ended $1"',
  'free.sh': 'touch free; while kill -0 $(cat pid) 2>/dev/null; do sleep 0.02; done',
};

function storedIn(home) {
  const folder = join(home, `panemate-${process.geteuid()}`);
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}

/** All that a model would be told of what the user does, ending with a plain command that must get through. */
async function toldOf(program, when, options, act) {
  const tmux = await startShell(program, { files, ...options });
  const early = when === 'after' ? await attachTo(tmux) : undefined;
  const told = [];
  await act(tmux.first, async () => told.push(await early?.shell.takeActivity()), tmux);
  await enterCommand(tmux.first, 'echo plain');
  const { shell, reaches, run } = early ?? (await attachTo(tmux));
  await reaches({ busy: undefined });
  if (options.hooks !== false) await run('true');
  // The pane's feed may lag behind its screen.
  const soFar = async () => told.push(await shell.takeActivity()) && JSON.stringify(told);
  await expect.poll(soFar).toMatch(/"output":"plain\\n"|echo plain\\nplain/);
  return JSON.stringify(told);
}

const PLACES = SHELLS.flatMap((program) => [
  [program, 'before', true],
  [program, 'after', true],
  [program, 'after', false],
]);

describe.skipIf(isMissing).each(PLACES)(
  'a private job in %s, %s panemate attaches, hooks %s,',
  (program, when, hooks) => {
    test('stays private through Ctrl-Z, jobs and fg', async () => {
      const told = await toldOf(program, when, { hooks }, async (pane, look, { home }) => {
        pane.enter(' sh job.sh hush');
        await pane.waitFor('began hush');
        pane.press('C-z');
        await expect.poll(() => lastLine(pane)).toBe(PROMPT);
        await enterCommand(pane, 'echo be""tween');
        await enterCommand(pane, 'jobs');
        pane.enter('fg');
        await expect.poll(() => pane.format('#{pane_current_command}')).toBe('sh');
        await look();
        writeFileSync(join(home, 'free'), '');
        await pane.waitFor(/ended hush\nready/);
      });
      expect(told).not.toContain('hush');
      expect(told).toContain('between');
    });

    test('stays private in the background', async () => {
      const told = await toldOf(program, when, { hooks }, async (pane) => {
        await enterCommand(pane, ' sh job.sh hush &');
        await pane.waitFor('began hush');
        await enterCommand(pane, 'sh free.sh');
        await enterCommand(pane, 'true');
      });
      expect(told).not.toContain('hush');
    });
  },
);

describe.skipIf(isMissing).each(SHELLS)('a private job that %s disowns', (program) => {
  test.each([[[' sh job.sh hush &', 'disown']], [[` sh job.sh hush ${program === 'zsh' ? '&!' : '& disown'}`]]])(
    'stays private: %j',
    async (lines) => {
      const told = await toldOf(program, 'after', {}, async (pane) => {
        for (const line of lines) await enterCommand(pane, line);
        await pane.waitFor('began hush');
        await enterCommand(pane, 'sh free.sh');
        await enterCommand(pane, 'true');
      });
      expect(told).not.toContain('hush');
    },
  );

  test.runIf(process.platform === 'linux')('withholds nothing if it prints elsewhere', async () => {
    const { pane, run, home } = await attached(program, { files });
    await enterCommand(pane, ' sh job.sh hush >log 2>&1 & disown');
    await expect.poll(() => readdirSync(home)).toContain('pid');
    await enterCommand(pane, 'true');
    expect(await run('sh free.sh; echo seen')).toMatchObject(finished('seen\n'));
  });
});

describe.skipIf(isMissing)('a command', () => {
  test.each([...SHELLS, 'sh'])('approved in %s loses its output to a private job, and to no other', async (program) => {
    const { pane, run } = await attached(program, { files });
    await enterCommand(pane, 'sleep 600 &');
    expect(await run('echo seen')).toMatchObject(finished('seen\n'));
    await enterCommand(pane, ' sh job.sh hush &');
    await pane.waitFor('began hush');
    await enterCommand(pane, '');
    expect(await run('sh free.sh')).toMatchObject(finished(expect.stringMatching(/^\[The output is withheld.*\n$/)));
  });

  test.each(
    [
      ['bash', `HISTIGNORE='&:[bf]g:*TOKEN*'; HISTCONTROL=ignoreboth`, 'TOKEN=1 echo hush'],
      ['zsh', `setopt extended_glob; HISTORY_IGNORE='(ls|(#i)*token*)'`, 'TOKEN=1 echo hush'],
      ['bash', `readonly HISTTIMEFORMAT='%F %T '`, ' echo hush'],
      ['bash', `readonly HISTTIMEFORMAT='%F %T '; HISTCONTROL=ignoreboth`, ' echo hush'],
    ].flatMap((row) => ['before', 'after'].map((when) => [...row, when])),
  )('in %s with %s is private: %s, %s panemate attaches', async (program, rc, line, when) => {
    const told = await toldOf(program, when, { rc }, async (pane, look, { home }) => {
      await enterCommand(pane, line);
      pane.enter(`${line}; sh job.sh`);
      await pane.waitFor('began');
      await look();
      writeFileSync(join(home, 'free'), '');
      await pane.waitFor(/ended \nready/);
      expect(storedIn(home)).not.toContain('hush');
    });
    expect(told).not.toContain('hush');
    expect(told).toContain('"command":"echo plain"');
  });

  test.each([
    ['true; PS1="in""ner: " sh', 'exit\r', 'before'],
    ['true; PS1="in""ner: " sh', 'exit\r', 'after'],
    ['PS1=in""ner\\$\\  bash --norc', '\x04', 'before'],
    ['other', '\x04', 'after'],
  ])(
    'stays private once the shell that `%s` started is left by %j, %s panemate attaches',
    async (line, leave, when) => {
      const rc = `other() { PS1='inner$ ' zsh -f; }`;
      const told = await toldOf('bash', when, { rc }, async (pane) => {
        for (const typed of [line, ' echo hush', 'echo seen']) {
          await enterCommand(pane, typed, line.includes(':') ? 'inner:' : 'inner$');
        }
        pane.type(leave);
        await expect.poll(() => lastLine(pane)).toBe(PROMPT);
      });
      expect(told).not.toContain('hush');
      expect(told).toContain('echo seen');
    },
  );

  test.each(SHELLS.flatMap((program) => ['before', 'after'].map((when) => [program, when])))(
    'that is typed ahead in %s, %s panemate attaches, is not in the output of the one that ran',
    async (program, when) => {
      const told = await toldOf(program, when, {}, async (pane, _, { home }) => {
        pane.enter('sh job.sh slow');
        await pane.waitFor('began slow');
        pane.enter(' echo hush');
        await pane.waitFor('echo hush');
        writeFileSync(join(home, 'free'), '');
        await pane.waitFor(/^hush\nready/m);
      });
      expect(told).not.toContain('hush');
      expect(told).toContain('ended slow');
    },
  );

  test('that the history ignores is not on the screen of a later shell with no hooks', async () => {
    const { pane, shell, reaches } = await attached('bash', { rc: `HISTIGNORE='*hush'` });
    await enterCommand(pane, 'echo hush');
    await enterCommand(pane, 'PS1="in""ner$ " sh', 'inner$');
    await enterCommand(pane, 'echo seen', 'inner$');
    // bash keeps no record of a start, so its mark may arrive after the screen shows the command.
    await reaches({ kind: 'hookless' });
    const [{ screen }] = await shell.takeActivity();
    expect(screen).toBe(`${PROMPT} PS1="in""ner$ " sh\ninner$ echo seen\nseen\ninner$`);
  });

  test.each(['', 'before', 'after'])('is wiped when bash ends, and a trap set %s still runs', async (when) => {
    const trap = `trap 'echo "it'\\''s $?" >left' EXIT`;
    const { first: pane, home } = await startShell('bash', { rc: when === 'before' ? trap : '' });
    const pid = Number(pane.format('#{pane_pid}'));
    if (when === 'after') await enterCommand(pane, trap);
    await enterCommand(pane, 'export TOKEN=hush');
    expect(storedIn(home)).toContain('hush');
    pane.enter('exit 7');
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect(storedIn(home)).toBe('');
    if (when) expect(readFileSync(join(home, 'left'), 'utf8')).toBe("it's 7\n");
  });
});

test.each([
  '$ ',
  'root@box:~# ',
  '(venv) [10:42:07] dana@build-01 ~/my projects/shop (main *) $ ',
  '[dana@web1 shop]  80% battery  k8s:prod > ns % ',
  '~/shop on  main [!?] via  v20.1 took 3s ❯ ',
  'dana ~/shop → ',
  'router#',
  '➜  shop ',
  '➜  my shop ',
  '(venv) ➜  shop git:(main) ✗ ',
])('at the prompt %j, only what is private is taken out', (prompt) => {
  const plain = [`${prompt}ls -l`, 'a 50%  b ->  c', 'x = 1  #  one', '  #  two', `${prompt}echo "a  b" >  c`];
  const hidden = [`${prompt} cat key`, '# hush', 'requirepass hush # a $ b'];
  const screen = (...lines) => lines.flat().join('\n');
  expect(withoutPrivateCommands(screen(plain, hidden, plain, prompt))).toBe(screen(plain, plain, prompt));
  if (/#$|→ $/.test(prompt)) return;
  expect(withoutPrivateCommands(screen(plain[0], hidden))).toBe(plain[0]);
});

test.each([
  ['ls:[bf]g:exit', ['ls', 'fg'], ['ls -l', 'dog']],
  ['&:*[[:space:]]-p*:export *', ['mysql -pa/b', 'export A=1'], ['a-p', 'exports']],
  ['@(vault|pass)?( *):a\\:b:?', ['vault', 'pass show a', 'a:b', 'w'], ['passwd', 'a.b']],
])('HISTIGNORE=%s is read as bash reads it', (patterns, ignored, kept) => {
  expect([...ignored, ...kept].filter((line) => isIgnored(line, patterns))).toEqual(ignored);
});

test('an echo that output has broken into goes with all after it, and a plain line stays', () => {
  expect(withoutTypedAhead('a\n export Tb\n=hush\n', '$  export T=hush')).toMatch(/^a\n\[withheld.*\]\n$/);
  expect(withoutTypedAhead('a export T=1\n', '$ export T=1')).toBe('a export T=1\n');
});
