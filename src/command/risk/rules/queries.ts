import { namesIn } from '../../syntax/flags.js';
import type { Call } from '../call.js';
import { isSecretName } from '../credentials.js';

/**
 * The forms in which a program only answers a question. Each is a pattern for all of its arguments, where NAME is a word
 * that is no flag and PID a process. No other rule sees such a command, so it must print no file.
 */
const QUERIES: Record<string, string> = {
  'nice times setopt hostid manpath infocmp pinky systemd-path': '',
  ulimit: '(-[HS]?[a-zA-Z]( |$))*',
  prlimit: '((-p ?|--pid[ =])PID ?|(--[a-z]+|-[a-z])( |$))*',
  'taskset chrt ionice': '(-[ac]*p[ac]*|--pid) PID|-m|--max',
  stty: '|-a|--all|-g|size|speed',
  shopt: '(-[opq]+\\b ?)*(\\w+\\b ?)*',
  set: '[-+]o',
  trap: '|-[lp]',
  kill: '-[lL]( \\w+)?',
  hash: '-t( NAME)+',
  jobs: '-[lprs]+',
  bind: '|-[lpPsSvVX]',
  bindkey: '|-[lL]',
  compgen: '(-[abcdefgjksuv]+|-A [a-z]+)( \\w+)?',
  complete: '-p( \\w[\\w-]*)?',
  'declare typeset': '-F|-f( \\w[\\w-]*)?',
  enable: '|-[ap]',
  dircolors: '|-[bcp]|--print-database',
  'zdump pathchk c++filt fc-match systemd-escape xdg-user-dir': '(NAME ?)*',
  getfattr: '(-[dhR] |-[nm] NAME )*(NAME ?)+',
  ar: 'tv? NAME',
  ldconfig: '-p|--print-cache',
  'ssh-add': '-[lL]',
  'xdg-mime': 'query (default|filetype) NAME',

  'pg_config mysql_config mariadb_config curl-config xml2-config llvm-config php-config python3-config':
    '(--[a-z][a-z_-]*( |$))*',
  'pkg-config pkgconf':
    '((--(cflags|libs)[\\w-]*|--modversion|--exists|--list-all|--static|--variable=\\w+|NAME)( |$))+',
  'gcc g++ cc clang': '-dump(full)?version|-dumpmachine|--?print-[a-z-]+(=NAME)?',
  'pg_dump pg_restore sqlite3 openssl rustup protoc hg svn gdb vagrant ansible dotnet deno swift': '--version',
  npm: 'fund|query( NAME)+( --json)?|pkg get( NAME)*|(config )?get KEY',
  pnpm: 'store path|bin|config get KEY',
  pip: 'inspect|cache (dir|info|list)|help( \\w+)?|config get KEY',
  conda: 'config --(show|get) KEY',
  gem: '(which|contents) NAME|env(ironment)? (home|path|gemdir|gempath|version)',
  uv: '(python|cache|tool) dir|tool list',
  'pyenv rbenv': 'root|prefix|commands|shims',
  go: 'help( \\w+)*|env -json( [A-Z_]+)+',
  cargo: '--list',
  rustc: '--print (sysroot|cfg|target-list)|-vV',
  rustup: '(target|component) list( --installed)?|which NAME',
  dotnet: '--info|--list-(sdks|runtimes)',
  php: '-m|--ini',
  java: '--list-modules',
  git: '--(exec|man|html|info)-path',
  dpkg: '--print-foreign-architectures|--compare-versions NAME \\w+ NAME|(-V|--verify|-C|--audit)( NAME)*',
  'dpkg-deb': '(-[Icf]|--info|--contents|--field)( NAME)+',
  'dpkg-architecture': '|-l|-q ?\\w+',
  'apt-cache': 'stats|pkgnames( NAME)?',
  'update-alternatives': '--(list|display|query) NAME|--get-selections',
};

/** An address among the settings may have a password in it, and these selectors of npm ask the registry. */
const NOT_PLAIN = /url|proxy|index|registry|channels|auth(?!or)|cert|:outdated|:vuln/i;

export function onlyAsks({ program, words }: Call): boolean {
  const line = words.map(({ value, text }) => value?.replace(/\s/g, '_') ?? (text === '$$' ? '1' : '\0')).join(' ');
  const isGuarded = / (?:get|query|--show|--get) /.test(` ${line} `) && (NOT_PLAIN.test(line) || isSecretName(line));
  if (line.length > 200 || isGuarded) return false;
  return Object.entries(QUERIES).some(
    ([programs, form]) => namesIn(programs).includes(program) && patternOf(form).test(line),
  );
}

function patternOf(form: string): RegExp {
  const source = form
    .replaceAll('NAME', '[^-@\\s\\0][^\\s\\0]*(?!\\S)')
    .replaceAll('KEY', '[a-z][\\w.-]*')
    .replaceAll('PID', '\\d+(?!\\S)');
  return new RegExp(`^(?:${source})$`);
}
