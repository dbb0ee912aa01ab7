import type { Environment } from '../../core/shell.js';
import type { Assignment } from '../syntax/command.js';
import { brief, change, type RiskFinding } from './finding.js';

/** Variables that only shape a program's output, or choose what it looks at. */
const HARMLESS =
  /^(LC_\w+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|LS_COLORS|GREP_COLORS?|TIME_STYLE|BLOCK_SIZE|QUOTING_STYLE|POSIXLY_CORRECT|MANWIDTH|IFS|CI|SYSTEMD_COLORS|AWS_(PROFILE|REGION|DEFAULT_REGION))$/;

/** Variables that make the shell, or programs started later, run or load something else. */
const STEERING =
  /PATH$|^(path|fpath|cdpath|manpath|module_path|prompt|psvar|watch)$|PAGER|EDITOR|PROMPT|^(LD|DYLD|GIT|BASH|XDG|SSH|SUDO|NODE|PYTHON|PERL|RUBY|LESS|HIST|ZSH|DOCKER|KUBE|SYSTEMD|AWS|GH|fish)|^R?PS\d$|_(OPTIONS|OPTS|CONFIG|functions)$|_proxy$|_PROXY$|^(HOME|IFS|ENV|SHELL|SHELLOPTS|VISUAL|BROWSER|ZDOTDIR|TMPDIR|TMOUT|GLOBIGNORE|(READ)?NULLCMD|MANOPT|RANDOM|OPTIND|SECONDS)$/;

/** zsh shows its own tables as variables: `commands[ls]=./x` changes what `ls` runs, and `mapfile[a]=` writes a file. */
const ZSH_TABLES =
  /^((dis_)?([gs]?aliases|functions)|commands|options|nameddirs|mapfile|dirstack|histchars|mailpath|ARGV0|STTY|E?[UG]ID|USERNAME)$/;

/** An assignment in front of a program, which only that program sees. */
export function ratePrefix({ name, values }: Assignment): RiskFinding[] {
  const turnsPagerOff = /PAGER$/.test(name) && values.every(({ value }) => value === '' || value === 'cat');
  return turnsPagerOff || HARMLESS.test(name) ? [] : [change(`sets ${name}, which can change what the program runs`)];
}

/** An assignment that stays in the shell. */
export function rateLasting({ name }: Assignment, environment: Environment): RiskFinding[] {
  if (!/^\w+$/.test(name)) return [change(`sets ${brief(name)}, a name that can run code`)];
  const matters = STEERING.test(name) || ZSH_TABLES.test(name) || (name !== '_' && Object.hasOwn(environment, name));
  return matters ? [change(`sets ${name} for later commands`)] : [];
}
