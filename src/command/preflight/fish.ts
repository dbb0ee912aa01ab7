import { unquoted } from './unquoted.js';

/** What models write in bash that fish spells otherwise. */
const SPELLINGS: [bash: RegExp, fish: string][] = [
  [/(^|[;&|]\s*)\w+=\S*\s*($|;|&&)/m, '`NAME=value` is `set NAME value`'],
  [/\b(do|done)\b/, 'a loop is `for x in a b; ...; end` or `while ...; ...; end`, with no do or done'],
  [/\b(then|fi)\b/, 'a branch is `if ...; ...; else; ...; end`, with no then or fi'],
  [/\besac\b/, '`case` is `switch $x; case a; ...; end`'],
  [/\$\?/, '`$?` is `$status`'],
  [/\$\$/, '`$$` is `$fish_pid`'],
  [/\$!/, '`$!` is `$last_pid`'],
  [/\$[@*#]/, 'the arguments are `$argv`, and their number is `(count $argv)`'],
  [/\$\{/, '`${x}` is `{$x}`; cut text with `string replace` or `path change-extension`'],
  [/\(\(/, '`$((1 + 2))` is `(math 1 + 2)`'],
  [/\[\[/, '`[[ ... ]]` is `test ...`'],
  [/<</, 'there is no `<<` or `<<<`: pipe from `printf`'],
  [/<\(/, '`<(cmd)` is `(cmd | psub)`'],
  [/\w\s*\(\)\s*\{/, '`f() { ...; }` is `function f; ...; end`'],
  [/(^|[;&|]\s*)(\(|\{\s)/, 'a group is `begin; ...; end`'],
];

export function fishSpellings(source: string): string | undefined {
  const found = SPELLINGS.filter(([bash]) => bash.test(source)).map(([, fish]) => fish);
  return found.length > 0 ? `In fish, ${found.slice(0, 4).join('. Also, ')}.` : undefined;
}

const FISH_SYNTAX =
  /(?<!\$)\(|`|(?<=(?:^|[;&|(])[ \t]{0,40})(?:(?:else[ \t]+if|if|while|else|begin|end|for|switch|case)(?![^\s;)])|function[ \t]+[\w-]+)/gm;

/** A line of fish as bash with the same simple commands, which is all that the later checks read. */
export function fishAsBash(source: string): string {
  let result = '';
  let position = 0;
  for (const { 0: found, index } of unquoted(source).matchAll(FISH_SYNTAX)) {
    result += source.slice(position, index) + bashFor(found);
    position = index + found.length;
  }
  return result + source.slice(position);
}

function bashFor(fish: string): string {
  if (fish === '(') return '$(';
  if (fish === '`') return '\\`';
  if (fish.startsWith('function')) return `${fish} { :; }; :`;
  return /^(end|for|switch|case)$/.test(fish) ? ':' : 'begin';
}
