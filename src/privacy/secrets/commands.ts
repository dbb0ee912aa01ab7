import { findingAt, type SecretMatch } from './finding.js';
import { secrecyOf } from './names.js';
import { fitsSecrecy, isLiteral, isWordy } from './values.js';

/** Between two arguments: blanks, a continued line with its prompt, or the punctuation of a list in JSON or YAML. */
const GAP = String.raw`(?:[ \t]{0,64}[\\\x60^]\r?\n(?:> )?[ \t]{0,64}|["']?,\s{0,64}(?=["'])|["']?\r?\n[ \t]{0,64}- |[ \t]{1,64})`;
const ARGUMENT = String.raw`(?:"((?:[^"\\\n]|\\.){0,4096})"|'([^'\n]{0,4096})'|((?:[^\s"'\\;&|]|[;&|\\](?=[^\s&|"])){1,4096})(?:"([^"\s]{1,4096})"|'([^'\n]{1,4096})')?)`;
const NEXT_ARGUMENT = new RegExp(GAP + ARGUMENT, 'dy');
const LONG_FLAG = /(?<![\w-])--?[A-Za-z][\w.-]{1,64}/g;

export interface SecretArgument {
  /** The program's name. */
  program: RegExp;
  /** Matches the argument before the secret, and the secret's own argument up to the secret, with a space between. */
  lead: RegExp;
  sample: [string, string, string?];
  nearMiss: string;
}

const USER_AND_PASSWORD =
  /(?:^(?:-[a-zA-Z]{0,5}[uUa]|--(?:proxy-)?user|--auth) | (?:-[a-zA-Z]{0,5}u|--(?:proxy-)?user=|--auth=))[^\s:]*:(?!\/\/)/;

export const SECRET_ARGUMENTS: SecretArgument[] = [
  {
    program: /curl|https?|xh/,
    lead: USER_AND_PASSWORD,
    sample: ['curl -s \\\n  -H "Accept: a; b" \\\n  -u admin:', 'swordfish', ' \\\n  localhost'],
    nearMiss: 'curl -u admin localhost:8080; docker run -u app:staff img',
  },
  {
    program: /mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar/,
    lead: / -p/,
    sample: ['mysql -u root -p', 'hunter2', ' shop'],
    nearMiss: 'mysql -u root -p shop && find . -print',
  },
  {
    program:
      /(?:docker|podman|az|oc|cf|registry|skopeo) login|mongo(?:sh|dump|restore|export|import)?(?= -| mongodb)|useradd|cqlsh/,
    lead: /^-p /,
    sample: ['docker login -u ci -p ', 'hunter2', ' example.com'],
    nearMiss: 'docker login example.com && docker run -p 80:80 nginx',
  },
  {
    program: /sshpass(?= -p)/,
    lead: /^ -p(?=.)|^-p (?!\d{1,5}$)/,
    sample: ['sshpass -p ', 'hunter2', ' ssh -p 2222 web1'],
    nearMiss: 'sshpass -e ssh -p 2222 web1',
  },
  {
    program: /(?:redis|valkey)-cli/,
    lead: /^(?:-a|auth) /i,
    sample: ['redis-cli -a ', 'hunter2'],
    nearMiss: 'redis-cli -h a',
  },
  {
    program: /(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|ssh-keygen/,
    lead: /^-[PN] /,
    sample: ['unzip -P ', 'hunter2', ' a.zip'],
    nearMiss: 'unzip -p a.zip',
  },
  { program: /ldap[a-z]+/, lead: /^-w /, sample: ['ldapsearch -x -w ', 'hunter2'], nearMiss: 'ldapsearch -W uid=al' },
  {
    program: /smbclient|rpcclient|lftp/,
    lead: /^-[Uu] [^%,]+[%,]/,
    sample: ['smbclient -U al%', 'hunter2'],
    nearMiss: 'smbclient -U al',
  },
  {
    program: /openssl/,
    lead: /^-k |^-pass\w* pass:/,
    sample: ['openssl rsa -passin pass:', 'hunter2'],
    nearMiss: 'openssl rsa -passin env:PASS',
  },
  {
    program: /snmp(?:walk|get|set|bulkwalk)/,
    lead: /^-[cAX] /,
    sample: ['snmpwalk -v2c -c ', 'hunter2', ' sw1'],
    nearMiss: 'snmpwalk -v3 sw1',
  },
  {
    program: /nmcli/,
    lead: /^(?:password|\S*\.psk) /,
    sample: ['nmcli dev wifi connect home password ', 'swordfish'],
    nearMiss: 'nmcli dev wifi list',
  },
  {
    program: /wpa_passphrase/,
    lead: /^[^\s-]\S* /,
    sample: ['wpa_passphrase home ', 'swordfish'],
    nearMiss: 'wpa_passphrase --help',
  },
  {
    program: /htpasswd -\w*b\w*/,
    lead: /^[\w-]+ (?![./])(?=.*[^a-z])/,
    sample: ['htpasswd -bc .htpasswd al ', 'hunter2'],
    nearMiss: 'htpasswd -c .htpasswd al',
  },
  {
    program: /sqlplus|expdp|impdp/,
    lead: / \w+\/(?=[^@]+@)/,
    sample: ['sqlplus al/', 'hunter2@orcl'],
    nearMiss: 'sqlplus / as sysdba',
  },
  {
    program: /(?:gh secret|secrets?) set|put-parameter/,
    lead: /^(?:-b|--body|--value) /,
    sample: ['gh secret set DEPLOY --body ', 'hunter2'],
    nearMiss: 'gh secret set DEPLOY < file',
  },
  {
    program: /create secret/,
    lead: /(?:^--from-literal | --from-literal=)[^=]+=/,
    sample: ['kubectl create secret generic db --from-literal=dsn=', 'hunter2'],
    nearMiss: 'kubectl create configmap a --from-literal=b=c',
  },
];

const PROGRAMS = SECRET_ARGUMENTS.map(({ program, lead }) => ({
  lead,
  program: new RegExp(String.raw`(?<![\w.-])(?:${program.source})(?=[\s"'])`, 'g'),
}));

/** The secrets among a command's arguments, on however many lines. */
export function findInCommands(text: string): SecretMatch[] {
  return PROGRAMS.flatMap(({ program, lead }) => findAfterProgram(text, program, lead)).concat(findAfterFlags(text));
}

function findAfterProgram(text: string, program: RegExp, lead: RegExp): SecretMatch[] {
  const findings: SecretMatch[] = [];
  program.lastIndex = 0;
  while (program.test(text)) {
    let previous = '';
    for (let next = argumentAt(text, program.lastIndex); next; next = argumentAt(text, program.lastIndex)) {
      const { word, glued, end } = next;
      const match = lead.exec(`${previous} ${word.value.slice(0, 200)}`);
      const skipped = match ? match.index + match[0].length - previous.length - 1 : -1;
      const secret = skipped === word.value.length ? glued : findingAt(text, word.start + skipped, word.end);
      if (skipped >= 0 && secret?.value && isLiteral(secret.value) && (skipped > 0 || !secret.value.startsWith('-')))
        findings.push(secret);
      // A quoted argument may be a command of its own.
      if (word.value.includes(' ') && skipped < 0)
        findings.push(...within(word, (inner) => findAfterProgram(inner, program, lead)));
      previous = word.value.length > 64 ? '?' : word.value.replaceAll(' ', '_');
      program.lastIndex = end;
    }
  }
  return findings;
}

function findAfterFlags(text: string): SecretMatch[] {
  return [...text.matchAll(LONG_FLAG)].flatMap(({ 0: flag, index }) => {
    const secrecy = secrecyOf(flag);
    const word = secrecy && argumentAt(text, index + flag.length)?.word;
    if (!secrecy || !word?.value || word.value.startsWith('-') || !fitsSecrecy(word.value, secrecy)) return [];
    // A manual names the argument, or goes on in words.
    const isManual =
      /^(?:[A-Z_]+|\[.*|pass(?:word|phrase)?|(?:env|file|fd|pass):.*|(?:options?|flags?|arguments?|parameters?|are|can|must|will|is|to|and|or|for|the|if|with|arg|value)\W?)$/.test(
        word.value,
      );
    const isDescribed = isWordy(word.value) && /^[ \t]{2}/.test(text.slice(index + flag.length, word.start));
    return isManual || isDescribed ? [] : [word];
  });
}

/** `glued` is a quoted end of the word, as in `-p'a b'`. */
function argumentAt(
  text: string,
  position: number,
): { word: SecretMatch; glued?: SecretMatch; end: number } | undefined {
  NEXT_ARGUMENT.lastIndex = position;
  const [word, glued] = NEXT_ARGUMENT.exec(text)?.indices?.slice(1).filter(Boolean) ?? [];
  return (
    word && { word: findingAt(text, ...word), glued: glued && findingAt(text, ...glued), end: NEXT_ARGUMENT.lastIndex }
  );
}

function within({ start, value }: SecretMatch, find: (text: string) => SecretMatch[]): SecretMatch[] {
  return find(value).map((found) => ({ ...found, start: start + found.start, end: start + found.end }));
}
