import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { doMainJobs } from '../shell/main-jobs.js';
import { shellWithCopilot } from '../support/copilot.js';
import { scratchFolder } from '../support/home.js';
import { missing, PANEMATE, SHELLS } from '../support/programs.js';
import { enterCommand } from '../support/shells.js';
import { attached, attachTo, finished } from '../terminal/pane/attached.js';

const [ALT_K, CTRL_X_K] = ['\x1bk', '\x18k'];
const TOOLS = ['starship init %', 'zoxide init % --cmd cd', 'direnv hook %', 'fzf --%'];
const STARSHIP = `format = "$directory$status\\nready\\\\$ "\n[status]\ndisabled = false`;
const VI = {
  bash: 'set -o vi',
  zsh: 'bindkey -v; KEYTIMEOUT=1',
  fish: 'fish_vi_key_bindings; function fish_mode_prompt; end',
};

describe.skipIf(missing('tmux', ...SHELLS, 'starship', 'zoxide', 'direnv', 'fzf'))('the main jobs', () => {
  test.each(SHELLS)('in %s in vi mode, under starship, zoxide, direnv and fzf', async (program) => {
    const inits = TOOLS.map((tool) => tool.replace('%', program));
    const rc = inits.map((init) => (program === 'fish' ? `${init} | source` : `eval "$(${init})"`)).join('\n');
    const files = { '.config/starship.toml': STARSHIP, 'projects/.envrc': 'export STAGE=test' };
    const { run, shell } = await doMainJobs(program, {
      rc,
      rcAfter: VI[program],
      files,
      key: CTRL_X_K,
      prompt: /^ready[$#]$/,
    });
    await run('direnv allow projects; cd projects');
    expect((await shell.facts()).environment).toMatchObject({ STAGE: 'test' });
  });
});

const BUILTINS = 'local read set unset trap type command return shopt declare source : exec bind print emulate history';
const ALIASES = BUILTINS.split(' ').map((name) => `\\alias ${name}='echo bash: alias'`);
const UNUSUAL = {
  bash: [
    `set -auC -o pipefail; IFS=$'\\n\\t'; shopt -s failglob nocasematch histverify lithist`,
    `HISTCONTROL=erasedups:ignoreboth; readonly HISTTIMEFORMAT='%F %T ' TMOUT=900`,
    // atuin's keys begin so.
    `bind -x '"\\C-x\\C-_A1\\a": true'`,
  ],
  zsh: [
    'setopt correct correct_all ksh_arrays sh_word_split no_unset no_clobber rc_quotes warn_create_global',
    'setopt sh_glob ignore_braces all_export glob_subst rc_expand_param share_history hist_verify',
    'alias -g -- -e=-x',
  ],
};
const UNUSUAL_TMUX = [
  'base-index 1',
  'pane-base-index 1',
  'default-command "exec cat"',
  'remain-on-exit on',
  'synchronize-panes on',
  'pane-border-status top',
  'buffer-limit 1',
].map((setting) => `set -g ${setting}\n`);

describe.skipIf(missing('tmux', ...SHELLS))('unusual settings', () => {
  test.each(['bash', 'zsh'])('of %s and tmux, and aliases over builtins, change nothing', async (program) => {
    const rc = [...UNUSUAL[program], ...ALIASES].join('\n');
    const { run } = await doMainJobs(program, { rc, config: UNUSUAL_TMUX.join(''), key: ALT_K });
    expect(await run('env | grep -c "__panemate.*hus[h]"')).toMatchObject(finished('0\n', 1));
    if (program === 'zsh') expect(await run('[[ -o correct_all ]]')).toMatchObject(finished(''));
  });

  test.each([
    `PROMPT_COMMAND='history -a; other; history -n'`,
    'sync() { other; history -n; history -w; history -c; history -r; }; PROMPT_COMMAND+=(sync)',
  ])("in bash with %s, another terminal's command is not taken for this one's", async (rcAfter) => {
    await doMainJobs('bash', {
      rc: 'HISTFILE=~/h HISTCONTROL=ignoreboth; other() { echo "echo $RANDOM" >>~/h; }',
      rcAfter,
    });
  });

  test('shared history that is hidden deep in functions is found out by its first line', async () => {
    const rc =
      'HISTFILE=~/h; inner() { history -a; history -c; history -r; }; outer() { inner; }; PROMPT_COMMAND=outer';
    const { pane, home, commands, shell } = await attached('bash', { rc });
    for (const word of ['one', 'two', 'three']) {
      appendFileSync(join(home, 'h'), 'echo other\n');
      await enterCommand(pane, word === 'three' ? ' echo hush' : `echo ${word}`);
    }
    await shell.facts();
    expect((await commands()).map(({ command }) => command)).toEqual(['echo one', 'echo two']);
  });

  test.each([
    ['bash-preexec', `bash_preexec_imported=1; PROMPT_COMMAND=$'precmds\\ninner'`, ''],
    ['a later hook', '', 'PROMPT_COMMAND+=(outer)'],
  ])("under %s, a command that the history ignores does not pass for another terminal's", async (_, setUp, rcAfter) => {
    const rc = [
      `HISTFILE=~/h HISTIGNORE='*TOKEN*'; precmds() { for hook in "\${precmd_functions[@]}"; do $hook; done; }`,
      'inner() { history -a; echo "echo other" >>~/h; history -c; history -r; }; outer() { inner; }',
      setUp,
    ];
    const { pane, commands, shell } = await attached('bash', { rc: rc.join('\n'), rcAfter });
    for (const line of ['echo one', 'TOKEN=1 echo hush', 'echo two']) await enterCommand(pane, line);
    await shell.facts();
    expect((await commands()).map(({ command }) => command)).toEqual(['echo one', 'echo two']);
  });

  test('with a readonly PROMPT_COMMAND, commands run, and doctor names the cause', async () => {
    const user = await shellWithCopilot('bash', [], { rc: 'readonly PROMPT_COMMAND' });
    expect(user.shell.history().trim()).toBe('ready$');
    await enterCommand(user.shell, `'${process.execPath}' '${PANEMATE}' doctor`);
    expect(user.shell.history()).toMatch(/! hooks +off in this bash, since PROMPT_COMMAND is readonly/);
    const { run, reaches } = await attachTo(user);
    await reaches({ kind: 'hookless', busy: undefined });
    expect(await run('bind -X | grep -c _panemate_wish')).toMatchObject(finished('2\n'));
  });

  test.each(SHELLS)('%s outlives its runtime folder', async (program) => {
    const runtime = join(scratchFolder({ 'run/a': '' }), 'run');
    const user = await attached(program, { env: { XDG_RUNTIME_DIR: runtime } });
    const logOut = () => rmSync(runtime, { recursive: true });
    logOut();
    mkdirSync(runtime);
    expect(await user.run('echo one')).toMatchObject(finished('one\n'));
    await user.shell.facts();
    logOut();
    await enterCommand(user.pane, 'echo two');
    await expect.poll(() => user.shell.lastCommand()).toMatchObject({ command: 'echo two', output: 'two\n' });
    expect(await user.run('echo three')).toMatchObject(finished('three\n'));
    expect(await user.shell.place()).toMatchObject({ kind: 'hooked' });
  });
});
