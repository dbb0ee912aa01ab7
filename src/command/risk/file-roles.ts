import { posix } from 'node:path';
import type { Word } from '../syntax/command.js';
import { plainWord, textPart, wordFrom, wordOf } from '../syntax/word.js';
import type { Call } from './call.js';
import { namesCredential } from './exposure.js';
import { isMany } from './origins.js';

type Pick = (call: Call) => Word[];

/** Which arguments of a program are files, and what becomes of them. */
export interface FileRole {
  /** As in a rule. */
  on: string;
  /** How a reason starts. */
  verb: string;
  /** Files whose contents get out. */
  exposes?: Pick;
  writes?: Pick;
}

/** Programs that do nothing but print what they read from files. */
export const PRINTERS = `cat|tac|nl|head|tail|more|less|bat|cut|paste|join|comm|column|fold|fmt|pr|expand|unexpand|rev|
  od|hexdump|hd|xxd|strings|base64|base32|basenc|diff|diff3|sdiff|colordiff|cmp|sort|uniq|shuf|tsort|look|iconv|zcat|
  gzcat|bzcat|xzcat|lzcat|lz4cat|zstdcat|csvlook|csvcut|csvstat`;

export const COMPRESSORS = `gzip|gunzip|pigz|unpigz|bzip2|bunzip2|xz|unxz|lzma|unlzma|zstd|unzstd|lz4|unlz4|brotli|
  compress|uncompress`;

export const SEARCHERS = 'grep|rg|ag|ack, git grep';

const operands: Pick = ({ args }) => args.operands;
const flag =
  (names: string): Pick =>
  ({ args }) =>
    args.valuesOf(names);
const given =
  (names: string, pick: Pick): Pick =>
  (call) =>
    call.args.has(names) ? pick(call) : [];
const prefixed = (pattern: RegExp, words: Word[]): Word[] =>
  words.flatMap((word) => {
    const prefix = pattern.exec(word.text)?.[0];
    return prefix === undefined ? [] : wordFrom(word, prefix.length);
  });

/** The operands, less each name and value of jq's `--arg`. */
export const withoutNamedValues: Pick = ({ words, args }) => {
  const named = new Set(
    words.flatMap(({ text }, at) => (/^--arg(json)?$/.test(text) ? words.slice(at + 1, at + 3) : [])),
  );
  return args.operands.filter((word) => !named.has(word));
};

/** The operands after a pattern or script. */
export const inputs: Pick = (call) => {
  const { program, args } = call;
  const hasNoScript =
    program === 'jq' || program === 'yq' ? '-f --from-file' : '-e --regexp --expression --source -f --file --files';
  return withoutNamedValues(call)
    .filter((word, index) => word.text !== '' || index > 0 || program !== 'sed')
    .slice((program === 'git' ? 1 : 0) + (args.has(hasNoScript) ? 0 : 1));
};

export function printsMatches({ args }: Call): boolean {
  return !args.has('-l -c -q --files-with-matches --files-without-match --count --quiet --files');
}

const searched: Pick = (call) => {
  if (!printsMatches(call)) return [];
  return [
    ...inputs(call),
    ...call.args.valuesOf('-f --file --include -g --glob --iglob').filter(({ text }) => !text.startsWith('!')),
  ];
};

const sources: Pick = ({ args }) => (args.has('-t --target-directory') ? args.operands : args.operands.slice(0, -1));

/** The last operand, and each source's name inside it where that is plainly a folder. */
const destinations: Pick = (call) => {
  const target = call.args.valuesOf('-t --target-directory')[0] ?? call.args.operands.at(-1);
  if (!target) return [];
  const isFolder = /(^|\/)\.{0,2}$|^(~|\$HOME)$|\/\.ssh$/.test(target.text);
  const inside = (source: Word): Word =>
    wordOf([...target.parts, textPart(`${target.text.endsWith('/') ? '' : '/'}${posix.basename(source.text)}`)]);
  return isFolder && sources(call).length > 0 ? sources(call).map(inside) : [target];
};

/** A copy that is itself named as a credential, such as `.env.bak`, stays as guarded as the first. */
const copied: Pick = (call) => {
  const target = call.args.operands.at(-1);
  const staysGuarded = target && !target.text.includes(':') && namesCredential(target, call.site);
  return staysGuarded ? [] : sources(call).map((word) => wordFrom(word, word.text.indexOf(':') + 1));
};

const secondOperand: Pick = ({ args }) => args.operands.filter((word, index) => index > 0 || isMany(word));

/** `HEAD:.env` names `.env`. */
const gitPaths: Pick = ({ args, leading }) =>
  args.has('--stat --name-only --name-status --numstat --quiet') && !args.has('-p -u -U --patch')
    ? []
    : args.operands
        .slice(1)
        .filter(
          (word) =>
            word.parts.every((part) => part.kind !== 'variable' && part.kind !== 'output') || word.text.includes('/'),
        )
        .map((word) => wordFrom(word, word.text.indexOf(':') + 1))
        .flatMap((word) => [
          word,
          ...leading.valuesOf('-C').map((folder) => wordOf([...folder.parts, textPart('/'), ...word.parts])),
        ]);

export const FILE_ROLES: FileRole[] = [
  { on: PRINTERS, verb: 'prints', exposes: (call) => [...operands(call), ...flag('--from-file --to-file')(call)] },
  { on: SEARCHERS, verb: 'prints', exposes: searched },
  { on: 'sed|awk|jq|yq', verb: 'prints', exposes: (call) => (call.args.has('-i --in-place') ? [] : inputs(call)) },
  // These quote each line that they cannot make sense of.
  { on: 'date|file|jq', verb: 'prints', exposes: flag('-f --file --files-from --from-file') },
  { on: 'wc|du|sort', verb: 'prints', exposes: flag('--files0-from') },
  { on: 'xargs', verb: 'prints', exposes: flag('--arg-file') },
  { on: 'xargs', verb: 'prints', exposes: (call) => given('-a', operands)(call) },
  { on: 'git show|diff|blame|cat-file', verb: 'prints', exposes: gitPaths },
  { on: 'git log', verb: 'prints', exposes: (call) => prefixed(/^.*:/, flag('-L')(call)) },
  { on: 'git config|blame', verb: 'prints', exposes: flag('--file --contents') },
  { on: 'git config', verb: 'prints', exposes: flag('-f') },
  {
    on: 'md5sum|shasum|sha1sum|sha256sum|sha512sum|tree',
    verb: 'prints',
    exposes: given('-c --check --fromfile', operands),
  },
  {
    on: 'shellcheck|objdump|bc|sh|bash|zsh|dash',
    verb: 'prints',
    exposes: (call) => (/sh$/.test(call.program) ? given('-n', operands) : operands)(call),
  },
  { on: 'panemate read', verb: 'prints', exposes: ({ args }) => args.operands.slice(1) },
  { on: 'unzip', verb: 'prints', exposes: given('-p -c', operands) },
  { on: 'tar', verb: 'prints', exposes: given('-O --to-stdout', operands) },
  { on: 'git log', verb: 'prints', exposes: given('-p -u --patch', gitPaths) },
  { on: COMPRESSORS, verb: 'prints', exposes: given('-c --stdout --to-stdout', operands) },
  {
    on: 'openssl rsa|dsa|ec|pkey|pkcs8|pkcs12|asn1parse|base64|enc',
    verb: 'prints',
    exposes: (call) =>
      call.args.has('-out -nokeys') || (call.args.has('-pubout -noout') && !call.args.has('-text'))
        ? []
        : flag('-in')(call),
  },
  { on: 'dd', verb: 'copies', exposes: (call) => prefixed(/^if=/, operands(call)) },
  {
    on: 'cp|scp|rsync|install, aws s3 cp|sync, gsutil|docker|kubectl cp, rclone copy|sync',
    verb: 'copies',
    exposes: copied,
  },
  { on: 'tar', verb: 'archives', exposes: given('-c --create -r', operands) },
  { on: 'zip|7z', verb: 'archives', exposes: (call) => operands(call).slice(1) },
  { on: 'gh gist create, gh release upload', verb: 'sends', exposes: operands },
  {
    on: 'curl|wget|http',
    verb: 'sends',
    exposes: (call) => [
      ...flag('-T --upload-file --post-file --body-file')(call),
      ...prefixed(/^[\w-]*=?[@<]/, flag('-F --form -d --data --data-binary --data-urlencode --json')(call)),
      ...prefixed(/^(file:\/\/|\w*@)/, operands(call)),
    ],
  },

  { on: 'sort|shuf|tree|iconv|base64|time|strace|ltrace|curl', verb: 'writes', writes: flag('-o --output') },
  { on: 'git', verb: 'writes', writes: flag('--output') },
  { on: 'less', verb: 'writes', writes: flag('-o -O --log-file --LOG-FILE') },
  { on: 'find', verb: 'writes', writes: flag('-fprint -fprint0 -fprintf -fls') },
  {
    on: 'wget',
    verb: 'writes',
    writes: (call) => flag('-O --output-document -P --directory-prefix')(call).filter(({ text }) => text !== '-'),
  },
  { on: 'openssl', verb: 'writes', writes: flag('-out -keyout') },
  { on: 'uniq|xxd', verb: 'writes', writes: secondOperand },
  { on: 'tee|sponge', verb: 'writes', writes: operands },
  { on: 'dd', verb: 'overwrites', writes: (call) => prefixed(/^of=/, operands(call)) },
  { on: 'truncate', verb: 'truncates', writes: operands },
  { on: 'sed', verb: 'edits', writes: given('-i -I --in-place', inputs) },
  { on: 'yq', verb: 'edits', writes: given('-i --inplace --in-place', inputs) },
  { on: 'perl|ruby', verb: 'edits', writes: given('-i', operands) },
  {
    on: 'cp|mv|ln|install|rsync',
    verb: 'writes',
    writes: (call) => (call.operands.length > 1 || call.args.has('-t') ? destinations(call) : []),
  },
  { on: 'mv', verb: 'moves', writes: sources },
  { on: 'rm|unlink', verb: 'deletes', writes: operands },
  {
    on: 'tar',
    verb: 'unpacks into',
    writes: given('-x --extract', (call) =>
      call.args.has('-O --to-stdout') ? [] : [flag('-C --directory')(call)[0] ?? plainWord('.')],
    ),
  },
  { on: 'unzip', verb: 'unpacks into', writes: flag('-d') },
];
