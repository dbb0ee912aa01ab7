import { namesIn } from '../syntax/flags.js';

const POSIX = `. : [ alias bg break cd command continue echo eval exec exit export false fc fg getopts hash jobs kill
  local printf pwd read readonly return set shift test times trap true type ulimit umask unalias unset wait`;

const BASH = `${POSIX} bind builtin caller compgen complete compopt declare dirs disown enable help history let logout
  mapfile popd pushd readarray shopt source suspend time typeset`;

const ZSH = `${POSIX} - autoload bindkey builtin bye chdir compadd compcall compctl compdef compinit compset coproc
  declare dirs disable disown echotc echoti emulate enable end float foreach functions getln history integer let limit
  log logout nocorrect noglob popd print private pushd pushln r rehash repeat sched setopt source suspend time ttyctl
  typeset unfunction unhash unlimit unsetopt vared whence where which zcompile zformat zle zmodload zparseopts zstyle`;

/** With the functions that fish ships and loads on first use. */
const FISH = `. : [ _ abbr alias and argparse begin bg bind block break breakpoint builtin cd cdh command commandline
  complete contains continue count dirh dirs disown echo edit_command_buffer emit eval exec exit export false fg funced
  funcsave functions help history isatty jobs la ll math nextd not open or path popd prevd printf prompt_hostname
  prompt_login prompt_pwd psub pushd pwd random read realpath return seq set set_color setenv source status string
  suspend test time trap true type ulimit umask vared wait`;

const BY_SHELL = new Map(
  Object.entries({ bash: BASH, zsh: ZSH, fish: FISH }).map(([shell, names]) => [shell, new Set(namesIn(names))]),
);

/** `sh` is bash on some systems, so any other shell gets the names of bash. */
export function builtinsOf(shell: string): ReadonlySet<string> {
  return BY_SHELL.get(shell) ?? (BY_SHELL.get('bash') as Set<string>);
}

export function isBuiltin(name: string, shell: string): boolean {
  return builtinsOf(shell).has(name) || (shell === 'fish' && /^(__)?fish_/.test(name));
}
