import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/home.js';
import { lacking, missing, SHELLS } from '../support/programs.js';
import { enterCommand, loadHooks, PROMPT, startShell } from '../support/shells.js';
import { attached, attachTo, finished, lastLine } from '../terminal/pane/attached.js';

const FAILING = `false | true | sh -c 'exit 3'`;
const LINES = {
  bash: [FAILING, 'echo "$? ${PIPESTATUS[*]}" last', 'echo "$_ $- $(umask)"', '', 'echo !!', 'printf tail'],
  zsh: [FAILING, 'echo "$? $pipestatus" last', 'echo "$_ $- $(umask) $histchars"', '', 'echo !!', 'printf tail'],
  fish: [FAILING, 'echo "$status $pipestatus"', 'umask', '', 'printf tail'],
};
const OWN_HOOK = {
  bash: `PROMPT_COMMAND='PS1="[$? \${PIPESTATUS[*]}] ${PROMPT} "'`,
  zsh: `precmd() { PS1="[$? $pipestatus] ${PROMPT} " }`,
  fish: `function fish_prompt; echo -n "[$status $pipestatus] "'${PROMPT} '; end`,
};
const STARSHIP = {
  bash: 'eval "$(starship init bash)"',
  zsh: 'eval "$(starship init zsh)"',
  fish: 'starship init fish | source',
};
const STARSHIP_SETTINGS = `format = '''$status\n$character'''
[status]
disabled = false
pipestatus = true
[character]
format = 'ready❯ '
`;

async function expectUnchanged(program, options) {
  const { prompt } = options;
  const shells = await Promise.all([false, true].map((hooks) => startShell(program, { ...options, hooks })));
  const watcher = await attachTo(shells[1]);
  for (const line of LINES[program]) {
    await Promise.all(shells.map(({ first }) => enterCommand(first, line, prompt)));
    // Asking for the facts goes through the widget, which must leave no trace either.
    expect(await watcher.shell.facts()).toBeDefined();
  }
  const [plain, hooked] = shells.map(
    ({ first }) =>
      () =>
        first.history().replace(/ +$/gm, ''),
  );
  await expect.poll(() => hooked()).toBe(plain());
  expect((await watcher.commands())[0]).toMatchObject({ command: FAILING, exitCode: 3 });
  expect(await watcher.run('echo "a!b"; false')).toMatchObject(finished('a!b\n', 1));
}

describe.skipIf(missing('tmux', ...SHELLS)).each(SHELLS)('%s is the same with the hooks', (program) => {
  test('when a job ends in the background', async () => {
    const { first: pane } = await startShell(program);
    await enterCommand(pane, `sh -c 'echo $$ >pid; until test -e free; do sleep 0.02; done' &`);
    await enterCommand(pane, `sh -c 'touch free; until test -s pid && ! kill -0 $(cat pid) 2>&-; do sleep 0.02; done'`);
    await pane.waitFor(/\] *\+? +[Dd]one +sh|has ended/);
  });
  test('alone', () => expectUnchanged(program, {}));
  test("after the user's own prompt hook", () => expectUnchanged(program, { rc: OWN_HOOK[program] }));
  test("before the user's own prompt hook", () => expectUnchanged(program, { rcAfter: OWN_HOOK[program] }));
  test.skipIf(program === 'fish')('under strict options', () =>
    expectUnchanged(program, { rc: program === 'bash' ? 'set -uC' : 'setopt no_unset no_clobber ksh_arrays' }),
  );

  describe.skipIf(missing('starship'))('under starship', () => {
    const files = { '.config/starship.toml': STARSHIP_SETTINGS };
    test.each(['rc', 'rcAfter'])('loaded in %s', (place) =>
      expectUnchanged(program, { files, prompt: 'ready❯', [place]: STARSHIP[program] }),
    );
  });

  test('sourced again, and each command still counts once', async () => {
    const { pane, run, commands } = await attached(program, { rcAfter: loadHooks(program) });
    expect(await run(loadHooks(program))).toMatchObject({ state: 'finished', output: '' });
    await expect.poll(() => lastLine(pane)).toBe(PROMPT);
    await enterCommand(pane, FAILING);
    expect(await commands()).toMatchObject([{ command: FAILING, exitCode: 3 }]);
  });

  test.skipIf(process.platform !== 'linux')('and starts no process for a command', async () => {
    const { first } = await startShell(program);
    // The page faults of a shell's children grow with every child that it has waited for.
    const childFaults = () => readFileSync(`/proc/${first.format('#{pane_pid}')}/stat`, 'utf8').split(' ')[10];
    await enterCommand(first, 'echo warm');
    const before = childFaults();
    for (const line of ['echo one fix', 'false', '']) await enterCommand(first, line);
    expect(childFaults()).toBe(before);
    await enterCommand(first, 'env true');
    expect(childFaults()).not.toBe(before);
  });

  test('on a dumb terminal inside tmux, where they print no mark', async () => {
    const { first, home, run } = await startShell(program, { rcAfter: 'export TERM=dumb' });
    run('pipe-pane', `cat >>${home}/log`);
    for (const word of ['one', 'two', 'three']) first.enter(`echo ${word}""-seen`);
    const log = () => readFileSync(join(home, 'log'), 'utf8');
    await expect.poll(log).toContain('three-seen');
    expect(log()).not.toContain(']7701;');
  });

  test('in a script, where they do nothing', () => {
    const folder = scratchFolder();
    const env = { PATH: process.env.PATH, HOME: scratchFolder(), XDG_RUNTIME_DIR: folder };
    expect(spawnSync(program, ['-c', `${loadHooks(program)}; echo ran`], { env, encoding: 'utf8' })).toMatchObject({
      stdout: 'ran\n',
      stderr: '',
    });
    expect(readdirSync(folder).filter((name) => name.startsWith('panemate'))).toEqual([]);
  });

  test("when the records' folder is a link, where they write nothing", async () => {
    const runtime = scratchFolder();
    mkdirSync(join(runtime, 'elsewhere'));
    symlinkSync('elsewhere', join(runtime, `panemate-${process.geteuid()}`));
    const { run, pane, reaches } = await attached(program, { env: { XDG_RUNTIME_DIR: runtime } });
    await enterCommand(pane, 'echo quiet');
    expect(pane.screen().replace(/\s+/g, ' ')).toBe(`${PROMPT} echo quiet quiet ${PROMPT} `);
    await reaches({ kind: 'hookless', busy: undefined });
    expect(await run('echo ran')).toMatchObject(finished('ran\n'));
    expect(readdirSync(join(runtime, 'elsewhere'))).toEqual([]);
  });
});

const DEBIAN_ZSH_PLUGINS = [
  '/usr/share/powerlevel9k/powerlevel9k.zsh-theme',
  '/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh',
  '/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh',
];
const lacksPlugins =
  !existsSync('/etc/debian_version') || DEBIAN_ZSH_PLUGINS.some((file) => lacking(file, existsSync(file)));

describe.skipIf(missing('tmux', 'zsh') || lacksPlugins)('zsh under a theme, suggestions and highlighting', () => {
  const settings = [
    'POWERLEVEL9K_LEFT_PROMPT_ELEMENTS=(status) POWERLEVEL9K_RIGHT_PROMPT_ELEMENTS=() POWERLEVEL9K_IGNORE_TERM_COLORS=true',
    "POWERLEVEL9K_PROMPT_ON_NEWLINE=true POWERLEVEL9K_MULTILINE_LAST_PROMPT_PREFIX='ready❯ '",
  ];
  const plugins = [...settings, ...DEBIAN_ZSH_PLUGINS.map((file) => `source ${file}`)].join('\n');
  test.each(['rc', 'rcAfter'])('loaded in %s', (place) =>
    expectUnchanged('zsh', { prompt: 'ready❯', [place]: plugins }),
  );
});

describe.skipIf(missing('tmux', 'fish'))('fish', () => {
  test("counts the user's functions as shadows of programs, and not its own wrappers", async () => {
    const files = { '.config/fish/functions/cat.fish': 'function cat; echo mine; end' };
    const { shell, run } = await attached('fish', { files, rc: 'function grep; echo mine; end' });
    await run('ls');
    const { functions } = await shell.facts();
    expect(['cat', 'grep', 'ls', 'cd', 'man'].filter((name) => functions.has(name))).toEqual(['cat', 'grep']);
  });
});

describe.skipIf(missing('tmux', 'bash'))('bash', () => {
  test('with no way to tell when a command starts counts as hookless', async () => {
    const { run, shell } = await attached('bash', { rc: 'shopt -u promptvars' });
    expect(await shell.place()).toMatchObject({ kind: 'hookless', program: 'bash' });
    expect(await run('type -t fix')).toMatchObject(finished('function\n'));
  });

  test("is no command to a trap that follows bash-preexec's rules", async () => {
    const rc = [
      'bash_preexec_imported=defined',
      'announce() { [[ -t 1 && -n $armed ]] || return 0; armed=; echo "preexec: $BASH_COMMAND"; }',
      'precmds() { local code=$? hook; for hook in "${precmd_functions[@]}"; do (exit $code); $hook; done; armed=1; }',
      `PROMPT_COMMAND=precmds; trap 'announce "$_"' DEBUG`,
    ].join('\n');
    const { run, shell, pane } = await attached('bash', { rc });
    await shell.facts();
    for (const command of ['echo one', 'echo two']) expect(await run(command)).toMatchObject({ exitCode: 0 });
    expect(pane.history().match(/^preexec: .*/gm)).toEqual(['preexec: echo one', 'preexec: echo two']);
  });

  test.each([
    ['emacs', '\\ek', ['\\C-xi', '\\C-xk', '\\ei']],
    ['emacs', '\\C-xi', ['\\C-xk', '\\ei', '\\ek']],
    ['vi', '\\C-xk', ['\\C-xi']],
  ])("in %s mode leaves %s to the function of readline's that the user gave it", async (mode, key, bound) => {
    const { run } = await attached('bash', { rc: `set -o ${mode}; bind '"${key}": kill-whole-line'` });
    const { output } = await run('bind -X');
    expect(output.match(/(?<=^")[^"]+(?=":? "_panemate_)/gm).sort()).toEqual(bound);
  });

  test('keeps its hooks when PROMPT_COMMAND and PS0 are replaced in the rc file', async () => {
    const { run } = await attached('bash', { rcAfter: `PROMPT_COMMAND="history -a; \${PROMPT_COMMAND-}"; PS0=''` });
    expect(await run('echo ran; false')).toMatchObject(finished('ran\n', 1));
  });
});
