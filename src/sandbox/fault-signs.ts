// How shells and programs word a fault in the command that started them. A rehearsal asks them for English.

export const FALLBACK = /\|\||(?:^|[;&(])\s*(?:if|while|until|or|!)\s/m;
export const MERGES_STREAMS = /2>&1|\|&/;

/** `bash: -c: line 1: `, `zsh:1: `, `sh: 1: `, `fish: `, and the `zsh:` of `zsh:cd:1: `. */
export const SHELL_SPEAKS =
  /^(?:\S*\/)?(?:(?:ba|da|z|k)?sh|fish|\(eval\)):(?: (?:-c|eval):)?(?: ?(?:\p{L}+ )?\d+ ?:)? ?|^warning: (?=An error occurred while redirecting)/u;
export const SHELL_SYNTAX =
  /syntax error|parse error|unexpected EOF|unmatched ["'`]|bad substitution|bad math|arithmetic expression|bad pattern|ambiguous redirect|^(?:Missing end|Unsupported use|Unexpected (?:end|')|Expected a|command substitutions not allowed|Variables cannot be|\$\S+ is not)/i;
export const NO_PROGRAM = /not found|unknown command/i;
/** Their `not found` is an answer. */
export const LOOKS_FOR_PROGRAM = /^(?:type|hash|command|alias|unalias|whence|which):/;
export const ASKS_FOR_HELP = /^(?:-h|-\?|--?help|help|--usage)$/;
export const NO_MATCH = /no matches (?:found|for wildcard)/i;
export const TAKES_PATTERN = /^-(?:i?(?:name|path|regex|wholename)|-(?:include|exclude|glob))$/;

/** `./build.sh: line 3: ` is a fault inside the script. */
export const SCRIPT_LINE = /^(?:line )?\d+: /;
export const RUNS_SCRIPTS =
  /^(?:(?:ba|da|z|k)?sh|fish|source|\.|make|just|npm|npx|pnpm|yarn|bun|deno|node|python[\d.]*|pytest|ruby|perl|php|cargo|go)$/;

export const WARNS = /\bwarning: (?!An error occurred while redirecting)/i;
export const MISSING =
  /no such file|not a directory|directory nonexistent|does not exist|can(?:no|')t (?:find|cd)|while redirecting file/i;
export const CLEARS = /^(?:rm|rmdir|unlink)$/;

export const BAD_FLAG =
  /\b(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|ambiguous|bad|no such) (?:[\w-]+ ){0,2}(?:option|flag|argument|switch|predicate|primary)s?|flag provided but not defined)\b(?!$)|option .* is ambiguous/i;
export const NO_OPERAND = /missing (?:\w+ ){0,2}operand|no input files|not enough arguments|usage: /i;
export const MISUSE =
  /^(?:[^:]*: )?[^:]*(?:(?:invalid|illegal|unrecognized) option|requires an argument|missing argument to|extra operand|too many arguments|(?:unary|binary) operator expected|integer expression expected|missing `]'|-r not specified|is a directory \(not copied\))/i;
/** What is invalid is quoted after the word, so a damaged file or an errno does not match. Accounts may be hidden. */
export const BAD_VALUE = /\b(?:invalid|illegal|unknown) (?!user|group|spec)[^'‘`]*['‘`](?<value>[^'’]+)['’]/;

export interface OwnWords {
  programs: RegExp;
  /** A group `subject` must name an argument of the command. */
  says: RegExp;
  /** The first line of the errors. */
  after?: RegExp;
}

/** Programs that take a language on their command line, or whose errors do not start with their name. */
export const OWN_WORDS: OwnWords[] = [
  { programs: /^g?sed$/, says: /^g?sed: (?:-e expression #\d|\d+: "|can't find label)/ },
  {
    programs: /^[gmn]?awk$/,
    says: /^[gmn]?awk: .*(?:syntax error|missing \S+ near|runaway|unterminated|unexpected newline|never defined|not defined|regular expression compile failed|illegal statement)/,
  },
  {
    programs: /^[ef]?grep$/,
    says: /^grep: (?:Unmatched|Trailing backslash|Invalid (?:regular|range|back|preceding|content|character class)|character class syntax|conflicting matchers|missing (?:closing|terminating)|lookbehind assertion|(?:parentheses|brackets.*) not balanced|repetition-operator)/,
  },
  { programs: /^rg$/, says: /^(?:rg: )?regex parse error/ },
  {
    programs: /^g?find$/,
    says: /^g?find: (?:paths must precede|invalid expression|Unknown argument to|expected an expression|.*: unknown primary|.*no terminating|Only one instance of)/i,
  },
  { programs: /^jq$/, says: /^jq: error: (?:syntax error|\S+ is not defined)/ },
  { programs: /^jq$/, says: /^jq: error.*Could not open (?:file )?(?<subject>.*): No such file/ },
  { programs: /^tr$/, says: /^tr: (?:range-endpoints|misaligned|when )/ },
  { programs: /^rm$/, says: /^rm: (?:cannot remove )?(?<subject>.*): [Ii]s a directory/ },
  { programs: /^python[\d.]*$/, says: /^\S*python[\d.]*: can't open file (?<subject>'.*'): \[Errno 2\]/ },
  { programs: /^python[\d.]*$/, says: /^\S*python[\d.]*: No module named (?<subject>\S+)/ },
  { programs: /^python[\d.]*$/, says: /^(?:Syntax|Indentation)Error/, after: /^ *File "<(?:string|stdin)>"/ },
  { programs: /^node$/, says: /^SyntaxError/, after: /^\[eval\]:\d/ },
  { programs: /^node$/, says: /^Error: Cannot find module (?<subject>'\/.*')/ },
  { programs: /^perl$/, says: /^(?:syntax error|.* not terminated|Unmatched .*) at -e line/ },
  { programs: /^perl$/, says: /^Can't open (?:perl script )?(?<subject>.*): No such file/ },
  { programs: /^ruby$/, says: /^(?:ruby: )?-e:\d+: syntax error/ },
  { programs: /^(?:(?:ba|z)?sh|source|\.)$/, says: /^\S*sh:(?: line \d+:)? (?<subject>[^:]+): No such file/ },
  { programs: /^(?:sh|zsh)$/, says: /^\S*sh:(?: 0:)? (?:cannot open|can't open input file:) (?<subject>[^:]+)/ },
  { programs: /^make$/, says: /^make: \*\*\* No rule to make target (?<subject>[`'][^']*')\. {2}Stop/ },
  { programs: /^p?npm$/, says: /Missing script: (?<subject>\S+)/ },
  { programs: /^git$/, says: /^git: (?<subject>'.*') is not a git command/ },
  { programs: /^git$/, says: /^(?:fatal|error): pathspec (?<subject>'.*') did not match/ },
  { programs: /^git$/, says: /^fatal: ambiguous argument (?<subject>'.*'): unknown revision/ },
  { programs: /^(?:cargo|go|docker)$/, says: /(?:no such command:|unknown command) (?<subject>\S+)/ },
];
