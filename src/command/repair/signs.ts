// How programs word each kind of failure. The rules name no program that is not listed here.
import { namesIn } from '../syntax/flags.js';

export const NO_SUCH_PROGRAM = /command not found|: not found|unknown command|^(?:env|xargs|nohup|timeout): .*no such/i;

/** The system knows a package with a program of that name. */
export const IS_INSTALLABLE = /not found, but can be installed|may be found in the following packages/i;

export const NO_SUCH_PATH =
  /no such file|not found|does not exist|doesn't exist|did not match any|can(?:no|')t (?:open|find|access|stat|cd|read)|could not (?:open|find)|ENOENT|unknown command|while redirecting|not a directory/i;

/** A word of the command line was not understood. */
export const REJECTS_WORD =
  /unknown|unrecogni[sz]ed|unexpected|invalid|illegal|not an? .*command|no such (?:sub)?command|no such option|no command|missing script|no rule to make/i;

/** The right word comes next. */
export const OFFERS_WORD =
  /did you mean(?: (?:this|one of(?: these)?|to use))?|(?:maybe|perhaps) you meant?|most similar (?:commands?|choices?)(?: to \S+)? (?:is|are)|similar \w+ exists?/i;

/** A command comes next, on the same line or on one below. */
export const OFFERS_COMMAND = /\b(?:use|run|try|call|execute|to add it|installed with)\b/i;

/** The command on offer takes the place of the failed one, and is no step before it. */
export const REPLACES_COMMAND = /\b(?:instead|replaced|renamed|deprecated|no longer)\b/i;

/** The command on offer only tells more. */
export const ONLY_INFORMS =
  /\b(?:see|view|list|usage|details|information|info|help|man|verbose|debug|backtrace|notice)\b|\s-h\b/i;

/** The command on offer has a blank to fill in. */
export const HAS_BLANK = /[<>[\]]|\.\.\.|example\.com|\byour\b/i;

/** Besides itself, the programs that a failed program may send the user to. */
export const PACKAGE_MANAGERS = new Set(namesIn('apt apt-get dpkg dnf yum pacman zypper apk brew snap'));

export const NEEDS_ROOT =
  /permission denied|operation not permitted|EACCES|are you root|(?:must|need to|has to|can only) be (?:run |executed )?(?:as |by |with )?(?:the )?(?:root|super-?user)|(?:requires?|needs?) (?:root|super-?user)|only root can|unless you are root|authentication (?:is )?required/i;

/** The refusal came from a server, where root is nobody. */
export const REFUSED_ELSEWHERE = /publickey|please try again|^remote:|\b40[13]\b/im;

/** With sudo these would act as another user, or leave root's files among the user's. */
export const NEVER_AS_ROOT = new Set(namesIn('ssh scp sftp git brew cargo pip pip3'));

/** Their operands are paths that must exist, so a missing one is the fault even when no output was seen. */
export const READS_PATHS = new Set(namesIn('cd pushd ls cat less more source . stat file wc du bat'));

/** They read files, so a folder is not what was meant. */
export const READS_FILES = new Set(namesIn('cat less more source . wc bat head tail'));

/** Their last operand need not exist, and a near name that does would be overwritten. */
export const WRITES_LAST = new Set(namesIn('cp mv ln install rsync touch tee'));

/** What they do not find may be gone already, so its neighbour is not offered in its place. */
export const DELETES = new Set(namesIn('rm rmdir unlink shred trash'));

/** For a script with no `#!` line, which the shell would read as its own language. */
export const INTERPRETERS: Record<string, string> = {
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.rb': 'ruby',
  '.pl': 'perl',
};

/** git does not know a branch, tag or remote. */
export const NO_SUCH_REF =
  /did not match any|does not match any|invalid (?:reference|upstream)|not something we can merge|not found|unknown revision|bad revision|not a valid|does not appear to be a git repo|find remote ref|no such remote/i;

const APT = namesIn('install remove purge update upgrade autoremove search show list clean full-upgrade dist-upgrade');

/** The usual subcommands of programs that suggest none, and of git, for `gitstatus`. */
export const SUBCOMMANDS: Record<string, string[]> = {
  apt: APT,
  'apt-get': APT,
  docker: namesIn(`run exec ps build pull push images login logout logs compose container image network volume system
    inspect start stop restart kill rm rmi tag cp stats version info`),
  'docker compose': namesIn('up down build logs ps pull restart exec run start stop config'),
  git: namesIn('status add commit push pull fetch diff log checkout switch branch merge rebase stash clone'),
  'git stash': namesIn('list show drop pop apply branch push clear'),
  'git remote': namesIn('add rename remove show prune update get-url set-url'),
  go: namesIn('build run test get install mod fmt vet version env list clean doc generate tool work'),
  'go mod': namesIn('tidy init download vendor verify edit graph why'),
  systemctl: namesIn('status start stop restart reload enable disable daemon-reload list-units is-active cat edit'),
};

/** A flag that a program says is missing. */
export const MISSING_FLAGS = [
  { program: 'mkdir', sign: /no such file or directory/i, flag: '-p', reason: 'makes the folders above it too' },
  { program: 'cp', sign: /omitting directory|is a directory \(not copied\)/i, flag: '-R', reason: 'copies a folder' },
  { program: 'grep', sign: /is a directory/i, flag: '-r', reason: 'searches a folder' },
  { program: 'rm', sign: /is a directory/i, flag: '-r', reason: 'deletes a folder with all that is in it' },
];

/** Where a project lists the names that a program takes. */
export const PROJECT_NAMES: { programs: string[]; file: string; namesIn(text: string): string[] }[] = [
  {
    programs: namesIn('npm pnpm yarn bun'),
    file: 'package.json',
    namesIn: (text) => Object.keys(JSON.parse(text).scripts ?? {}),
  },
  { programs: ['make'], file: 'Makefile', namesIn: (text) => text.match(/^\w[\w.-]*(?=\s*:(?!=))/gm) ?? [] },
];

/** The most used first. Such a name wins a tie, and is itself no slip: when it is missing, it needs installing. */
export const WELL_KNOWN = namesIn(`ls cd git cat grep vim make sudo echo rm cp mv mkdir ssh npm node python3 docker find
  less man curl cargo go kubectl clear exit touch tail head ps top kill tar sed awk chmod pwd code tmux diff sort which
  pip3 npx yarn pnpm bun deno brew apt dnf yum wget htop btop tree jq yq rg fd fzf bat gh nvim nano emacs gcc g++ clang
  cmake java javac mvn gradle ruby gem php perl lua rustc uv conda helm podman psql mysql zip unzip rsync dig nc nmap
  ping ip lsof ffmpeg aws az gcloud zsh fish svn hg tsc nvm fnm rvm pipx zed ag ack mc ng nx tig jest vite
  just task ruff black mypy tox eza exa hx z`);
