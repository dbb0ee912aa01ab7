import type { Word } from '../../syntax/command.js';
import type { Call } from '../call.js';
import { isOpaque } from '../origins.js';
import { changes, endangers, type Rule, reads } from '../rule.js';

const wraps = ({ command }: Call): boolean => command.wraps;

/** `test -v 'a[$(cmd)]'` runs `cmd`, and an unquoted variable can hold both words. */
function mayNameCode(word: Word, before: Word | undefined): boolean {
  if (before?.text === '-v') return !/^\w+$/.test(word.text);
  return word.parts.some((part) => part.kind === 'variable' && !part.quoted && isOpaque(part));
}

const DELETING_CODE =
  /\brmtree\b|\brm_rf?\b|remove_tree|\brm(dir)?(Sync)?\([^)]{0,200}recursive|\brm\W{1,6}-\w{0,4}[rR]|unlink\W{1,3}(glob|<)|\bmkfs\b/;

export const SHELL_RULES: Rule[] = [
  reads('echo|yes|seq|expr|factor|numfmt|basename|dirname|cal|ncal|clear|tput|sleep|uuidgen', 'prints text', [
    'echo hi',
    'echo2 hi',
  ]),
  reads('printf', 'prints text', ['printf "%s" "$x"', 'printf -v PATH .'], {
    // `-v` and `%n` assign to a name, and an index in that name can run code.
    when: ({ words: [format] }) =>
      !!format && !/^-v|%[^a-z%]*[hjltz]*n/i.test(format.text.replaceAll('%%', '')) && !format.parts.some(isOpaque),
  }),
  reads('test', 'tests a condition', ['[ -f "$x" ]', "test -v 'a[$(id)]'"], {
    when: ({ words }) => !words.some((word, index) => mayNameCode(word, words[index - 1])),
  }),
  reads('true|false|:|break|continue|read|shift', 'changes nothing', ['true', 'exit']),
  reads('wait', 'changes nothing', ['wait', 'wait -p PATH'], { unless: '-p' }),
  reads('sh|bash|zsh|dash', 'checks a script without running it', ['bash -n a.sh', 'bash a.sh -n'], {
    when: ({ words }) => words.length === 2 && words[0]?.text === '-n' && !words[1]?.text.match(/^[-+]/),
  }),
  reads('cd|pushd|popd|dirs|pwd', 'moves between folders', ['cd src', 'mkdir src']),
  reads('which|whereis|type|where|whence|whatis|apropos|help', 'looks up a name', ['type ls', 'hash -r']),
  reads('command', 'looks up a name', ['command -v rm', 'command rm x'], { flags: '-v -V -s -q' }),
  reads('alias|jobs|umask|hash', "shows the shell's state", ['alias', 'alias ls=rm'], {
    only: '-l -p -n -S',
    when: ({ program, operands }) => operands.every((text) => program === 'alias' && /^[\w.-]+$/.test(text)),
  }),
  reads('printenv', 'prints a variable', ['printenv PATH', 'printenv'], {
    when: ({ args }) => args.operands.length > 0 && args.operands.every((word) => word.value),
  }),
  reads('man', 'shows a manual page', ['man -k disk', 'man -P ./x ls'], { only: '-k -K -f -w -a -s --where --all' }),
  reads('info', 'shows a manual page', ['info ls', 'info -o a ls'], { only: '' }),
  reads('bc', 'calculates', ['bc -l', 'bc .env'], { when: ({ operands }) => operands.length === 0 }),
  reads(
    'env|command|builtin|noglob|nocorrect|and|or|not|eval|time|timeout|nice|ionice|stdbuf|watch|xargs|busybox|caffeinate',
    'runs another command',
    ['timeout 5 ls', 'timeout 5'],
    { when: wraps, unless: '--process-slot-var' },
  ),
  reads('sh|bash|zsh|dash|ksh|ash|fish', 'runs commands that only read', ['bash -c ls', 'bash -ic ls'], {
    when: wraps,
    only: '-c -e -u -x -o -l -s --norc --noprofile',
  }),

  changes('sudo|doas|pkexec|run0|su|runuser', 'runs as another user, by default root', ['sudo ls', 'nice ls']),
  changes(
    'env $, printenv $, set $, export $, declare $, typeset $',
    'prints the environment, which may hold secrets',
    ['env', 'env ls'],
    { when: (call) => !wraps(call) && (call.program !== 'set' || call.words.length === 0) },
  ),
  changes('set', 'changes your shell for later commands', ['set -e', 'echo -e'], {
    when: ({ words }) => words.length > 0,
  }),
  changes(
    'export *, unset|unalias|setopt|unsetopt|trap|bind|bindkey|readonly|enable',
    'changes your shell for later commands',
    ['export A=1', 'echo A=1'],
  ),
  changes('alias', 'changes what a name means in your shell', ['alias ls=rm', 'alias ls'], { operand: /=/ }),
  changes('history|fc', "reads or changes the shell's history, which may hold secrets", ['history', 'jobs']),
  changes('exit|logout|exec', 'may end your shell', ['exec ls', 'command ls']),
  changes('source|.', 'runs a script in your shell', ['. ./env.sh', 'cat env.sh']),
  changes('sh|bash|zsh|dash|ksh|fish', 'starts a shell, or a script that is not shown', ['bash a.sh', 'bash -c ls'], {
    when: (call) => !wraps(call) && call.words[0]?.text !== '-n',
  }),
  changes('nohup|setsid|disown|at|batch|systemd-run', 'starts work that outlasts the command', ['nohup ls', 'time ls']),
  changes(
    'python|node|ruby|perl|php|lua|deno|bun|java|Rscript|pwsh|osascript|tsx|npx|bunx|uvx',
    'runs code that is not checked',
    ['node a.js', 'node -v'],
  ),
  changes('vi|vim|nvim|nano|emacs|code|ed|micro|hx|sudoedit', 'opens an editor', ['vim a', 'less a']),

  endangers(
    'python|node|ruby|perl|php|deno|bun',
    'runs code that deletes whole folders',
    [`python3 -c "import shutil; shutil.rmtree('a')"`, 'python3 -c "print(1)"'],
    {
      when: ({ words, command }) =>
        [...words, command.context.input.text].some((word) => DELETING_CODE.test(word?.text ?? '')),
    },
  ),
];
