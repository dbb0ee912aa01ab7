// How programs word each kind of failure, and what they do with their operands.
import { namesIn } from '../syntax/flags.js';

export const NO_SUCH_PROGRAM = /command not found|: not found|unknown command|^(?:env|xargs|nohup|timeout): .*no such/i;

/** The system knows a package with a program of that name. */
export const IS_INSTALLABLE = /not found, but can be installed|may be found in the following packages/i;

export const NO_SUCH_PATH =
  /no such file|not found|does not exist|doesn't exist|did not match any|can(?:no|')t (?:open|find|access|stat|cd|read)|could not (?:open|find)|ENOENT|unknown command|while redirecting|not a directory|is not in (?:std|GOROOT)|no Go files|class names, '/i;

/** A word of the command line was not understood. */
export const REJECTS_WORD =
  /unknown|unrecogni[sz]ed|unexpected|invalid|illegal|not an? .*command|no such (?:sub)?command|no such option|no command|missing script|no rule to make|(?:command|task)s? \S+ (?:is )?not (?:found|defined)|not an? (?:valid )?task|is not in (?:your|the .* group)|no available|flag provided but not defined/i;

/** It was a subcommand. */
export const REJECTS_SUBCOMMAND =
  /(?:unknown|unrecogni[sz]ed|invalid|no such|no|not an?(?: \S+)?) (?:sub-?)?(?:command|operation|verb|lifecycle phase)|command \S+ (?:is )?not (?:found|defined)|(?:command|object) \S+ is unknown|subcommand wasn't/i;

export const FLAG_IS_LATE = /must come before|used after filename/;

/** The right word comes next. */
export const OFFERS_WORD =
  /did you mean(?: (?:this|one of(?: these)?|to use))?|(?:maybe|perhaps) you meant?|most similar (?:commands?|choices?)(?: to \S+)? (?:is|are)|similar \w+ exists?|candidates are/i;

/** A command comes next, on the same line or on one below. */
export const OFFERS_COMMAND =
  /\b(?:use|run|try|call|execute|to add it|installed with)\b|\bwith `|(?:^to|\byou can) .*:$/i;

/** A flag that a sentence says to add. */
export const OFFERS_FLAG =
  /(?<=\b(?:use|using|pass|add|try|with|without|or)(?: the)? [`'"]?)--?[a-z][\w-]*(?=[`'"]?(?: (?:to|if|for|or|flag|option|switch)\b|[,.;)]|$))/i;

/** The flag on offer is no use without a value. */
export const ASKS_FOR_VALUE = /\b(?:specif|suppl|provid|set\b|choos|select|requir|missing|cannot|can't|only)/i;

export const FORCING_FLAG = /^-f$|force/;

/** It would lift a protection, which is the user's to decide. */
export const OVERRIDES =
  /overwrit|overrid|discard|no-|insecure|^-k$|break|unsafe|allow|trust|skip|ignore-|disable|yes|^-y$|delete/i;

/** The command on offer takes the place of the failed one, and is no step before it. */
export const REPLACES_COMMAND = /\b(?:instead|replaced|renamed|deprecated|no longer|does not (?:take|accept))\b/i;

/** The command on offer only tells more. */
export const ONLY_INFORMS =
  /\b(?:see|view|list|usage|details|information|info|help|man|verbose|debug|backtrace|notice)\b|\s-h\b/i;

/** The command on offer has a blank to fill in. */
export const HAS_BLANK = /[<>[\]]|\.\.\.|example\.com|\byour\b|mod init$/i;

/** Besides itself, the programs that a failed program may send the user to. */
export const PACKAGE_MANAGERS = new Set(namesIn('apt apt-get dpkg dnf yum pacman zypper apk brew snap nix-env'));

export const NEEDS_ROOT =
  /permission denied|operation not permitted|EACCES|\(13: |Errno 13|are you root|(?:must|need to|has to|can only) be (?:run |executed )?(?:as |by |with )?(?:the )?(?:root|super-?user)|(?:requires?|needs?) (?:root|super-?user)|only root can|unless you are root|authentication (?:is )?required/i;

export const REFUSES_ROOT =
  /(?:do not|don't|cannot|can't|should not|must not)\b[^.]* as (?:the )?root|running \w+ as root is/i;

/** The refusal came from a server, where root is nobody. */
export const REFUSED_ELSEWHERE = /publickey|please try again|^remote:|\b40[13]\b/im;

/** With sudo these would act as another user, or leave root's files among the user's. */
export const NEVER_AS_ROOT = new Set(namesIn('ssh scp sftp git brew cargo pip pip3'));

/** Their operands are paths that must exist, so a missing one is the fault even when no output was seen. */
export const READS_PATHS = new Set(namesIn('cd pushd ls cat less more source . stat file wc du bat'));

/** They read files, so a folder is not what was meant. */
export const READS_FILES = new Set(namesIn('cat less more source . wc bat head tail'));

/** Their last operand need not exist, and a near name that does would be overwritten. */
export const WRITES_LAST = new Set(namesIn('cp mv ln install rsync'));

/** None of their operands need exist. */
export const CREATES = new Set(namesIn('touch tee mkdir'));

/** Their `-o` names a file to write. */
export const WRITES_TO_FLAG = new Set(namesIn('gcc g++ cc clang rustc go curl sort pandoc'));

/** What they do not find may be gone already, so its neighbour is not offered in its place. */
export const DELETES = new Set(namesIn('rm rmdir unlink shred trash'));

export const TAKES_PATHS = new Set([...READS_PATHS, ...READS_FILES, ...WRITES_LAST, ...CREATES, ...DELETES]);

/** For a script with no `#!` line, which the shell would read as its own language. */
export const INTERPRETERS: Record<string, string> = {
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.rb': 'ruby',
  '.pl': 'perl',
};

/** The flag with which a program takes a folder. */
export const FOR_FOLDERS = [
  { programs: ['cp'], flag: '-R', reason: 'copies a folder' },
  { programs: ['scp'], flag: '-r', reason: 'copies a folder' },
  { programs: namesIn('grep egrep fgrep'), flag: '-r', reason: 'searches a folder' },
  { programs: ['rm'], flag: '-r', reason: 'deletes a folder with all that is in it' },
  { programs: ['ln'], flag: '-s', reason: 'makes the only kind of link that a folder can have' },
];

/** They run the scripts of `package.json`. */
export const RUNS_SCRIPTS = new Set(namesIn('npm pnpm yarn bun'));

/** Their errors are mostly those of the programs that they start. */
export const RUNS_OTHERS = new Set(namesIn('make just ninja cmake sh bash zsh ssh gcc cc g++ clang'));

export const SEARCHES = /^(?:[ef]?grep|rg|ag)$/;

/** Endings that stand for one another, as `.c` and `.h` do not. */
export const LIKE_ENDINGS = ['.yml .yaml', '.md .txt .rst', '.jpg .jpeg', '.htm .html'].map((row) => namesIn(row));

/** Each is a type of its own, so `.rs` is no slip for `.ts`. */
export const SHORT_ENDINGS = new Set(
  namesIn(
    'ac ai am as bz cc cs cu db el ex fs go gz hh hs in jl js ko kt md mk ml mm mo pb pl pm po ps pt py rb rc rs sh so tf ts ui vb xz',
  ),
);

export const INTERPRETS = /^(?:python[\d.]*|node|ruby|perl|php)$/;

/** The most used first. Such a name wins a tie, and is itself no slip: when it is missing, it needs installing. */
export const WELL_KNOWN = namesIn(`ls cd git cat grep vim make sudo echo rm cp mv mkdir ssh npm node python3 docker find
  less man curl cargo go kubectl clear exit touch tail head ps top kill tar sed awk chmod pwd code tmux diff sort which
  pip3 npx yarn pnpm bun deno brew apt dnf yum wget htop btop tree jq yq rg fd fzf bat gh nvim nano emacs gcc g++ clang
  cmake java javac mvn gradle ruby gem php perl lua rustc uv conda helm podman psql mysql zip unzip rsync dig nc nmap
  ping ip lsof ffmpeg aws az gcloud zsh fish svn hg tsc nvm fnm rvm pipx zed ag ack mc ng nx tig jest vite
  just task ruff black mypy tox eza exa hx z`);
