import { posix } from 'node:path';
import { namesInFolder } from '../../../system/names.js';
import type { Word } from '../../syntax/command.js';
import { plainWord } from '../../syntax/word.js';
import { type Call, textsOf } from '../call.js';
import { isCredentialPath, isSecretName } from '../credentials.js';
import { coversHome } from '../exposure.js';
import { inputs, PRINTERS, printsMatches, SEARCHERS, withoutNamedValues } from '../file-roles.js';
import { changes, endangers, type Rule, reads } from '../rule.js';
import { pathOf } from '../site.js';

const REACHES_OUT =
  /\$ENV\b|(?<![\w./"$-])((str)?env|envsubst|load\w*|system|eval|import|include)(?![\w/":-]|\.(json|ya?ml)$)/;

/** The folders whose every file a search prints from. rg and ag pass over hidden files unless told otherwise. */
function sweptBy(call: Call): Word[] {
  const { program, args } = call;
  const sweeps =
    program === 'grep'
      ? args.has('-r -R --recursive --dereference-recursive -d --directories')
      : args.has('--hidden -u -. --unrestricted');
  if (!sweeps || !printsMatches(call) || args.has('--include -t --type')) return [];
  return inputs(call).length > 0 ? inputs(call) : [plainWord('.')];
}

function seeksSecrets(call: Call): boolean {
  const patterns = [...textsOf(call, '-e --regexp'), ...call.operands.slice(0, 1)];
  return patterns.some((text) => isSecretName(text) || /PRIVATE|AKIA|BEGIN|^[.*^=]*$/.test(text));
}

function holdsCredential(word: Word, { site }: Call): boolean {
  const folder = pathOf(word, site);
  return (
    folder === '/etc' ||
    (!!site.facts && namesInFolder(folder).some((name) => isCredentialPath(posix.join(folder, name))))
  );
}

export const TEXT_RULES: Rule[] = [
  reads(PRINTERS, 'reads files', ['cat a', 'split a']),
  reads(
    'wc|tr|tee|sum|cksum|md5|md5sum|shasum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|tokei',
    'reads text',
    ['tr a b', 'tee a'],
  ),
  reads(SEARCHERS, 'searches text', ['grep -r a src', 'git add a']),
  reads('sed|jq|yq', 'filters text', ['sed s/a/b/ f', 'sed -i s/a/b/ f'], { unless: '-i -I --in-place --inplace' }),
  reads('awk', 'filters text', ["awk -F: '{print $1}' f", "awk -i inplace '{print}' f"], {
    only: '-F --field-separator -v --assign -e --source',
  }),
  reads('dd', 'reads files', ['dd if=a count=1', 'dd if=a of=b'], {
    when: ({ args }) => args.operands.every(({ text }) => /^(?!of=)\w+=|^of=\/dev\/null$/.test(text)),
  }),
  reads(
    'readelf|objdump|addr2line|nm|size|otool|pdfinfo|zipinfo|mediainfo|identify',
    'describes files',
    ['nm -D a.so', 'nm --plugin x.so a.so'],
    { unless: '--plugin', when: ({ words }) => !words.some(({ text }) => /:|^@|^[-+]write|^-+log/i.test(text)) },
  ),
  reads(
    `openssl x509|req|crl|pkcs7|asn1parse|verify|dgst|sha*|md4|md5|blake2*|ripemd160|sm3|base64|enc|rand|prime|version|
      list|ciphers|errstr|rsa|ec|pkey`,
    'inspects or digests data',
    ['openssl x509 -in a.crt -noout -text', 'openssl req -new'],
    {
      only: `-in -inform -outform -noout -text -dates -enddate -startdate -subject -issuer -fingerprint -serial -modulus -ext
        -checkend -checkhost -pubkey -pubin -pubout -purpose -email -nameopt -hash -*_hash -print_certs -check -verify
        -signature -CAfile -CApath -untrusted -show_chain -sha* -md4 -md5 -blake2* -ripemd160 -sm3 -hmac -hex -binary -base64
        -*-algorithms -*commands -providers -tls1* -a -A -b -c -d -e -i -r -s -v -V`,
      // A certificate may be fetched from an address. Whatever its name, a private key is printed unless told otherwise.
      when: ({ words, operands: [job = ''], args }) =>
        !words.some(({ text }) => text.includes('://')) &&
        (!/^(rsa|ec|pkey)$/.test(job) || args.has('-pubin') || (args.has('-pubout -noout') && !args.has('-text'))),
    },
  ),
  reads('ssh-keygen', "prints a key's fingerprint", ['ssh-keygen -lf a.pub', 'ssh-keygen -f a'], {
    flags: '-l',
    only: '-l -f -E -v',
  }),
  reads('shellcheck', 'checks a script without running it', ['shellcheck a.sh', 'sh a.sh']),

  changes(
    'rg|ag|ack|bat|sort|sdiff|diff3|colordiff, git grep',
    'runs a program named in a flag',
    ['rg --pre ./x a', 'rg --pretty a'],
    {
      flags: '--pre --hostname-bin --pager --compress-program --diff-program --difftool --open-files-in-pager --ackrc',
    },
  ),
  changes('git grep', 'opens the matches in another program', ['git grep -Ovim a', 'git grep -o a'], { flags: '-O' }),
  changes('ack|sdiff', 'may run code or write a file', ['sdiff -o c a b', 'sdiff a b'], { flags: '-o --output' }),
  changes('less|more', 'gives the pager commands to run', ["less '+!id' a", 'less +F a'], {
    when: ({ words }) => words.some(({ text }) => /^\+(?![FGg\d]*$)|^-\w*k|^--lesskey/.test(text)),
  }),
  changes('strings', 'takes its arguments from a file', ['strings @a', 'strings a'], { operand: /^@/ }),
  changes('bat', "changes bat's own files", ['bat cache --clear', 'bat a'], {
    when: ({ operands, args }) => operands[0] === 'cache' || args.has('--generate-config-file'),
  }),
  changes('yq', 'may write files', ['yq -s .a f', 'yq .a f'], { flags: '-s --split-exp' }),
  changes('jq|yq', 'reads the environment or other files', ['jq -n env', 'jq .env f'], {
    when: (call) =>
      call.args.has('-f --from-file') || withoutNamedValues(call).some(({ text }) => REACHES_OUT.test(text)),
  }),
  changes('grep|rg|ag', 'searches a folder that holds credentials', ['grep -r TODO ~', 'grep -rl TODO ~'], {
    when: (call) =>
      sweptBy(call).some((word) => coversHome(word, call.site) || (seeksSecrets(call) && holdsCredential(word, call))),
  }),
  changes('diff', 'may print files all over a home folder, keys among them', ['diff -rN ~ /tmp/a', 'diff -r a b'], {
    flags: '-r --recursive',
    when: ({ args, site }) => args.operands.some((word) => coversHome(word, site)),
  }),

  endangers(
    'grep|rg|ag',
    'searches a home folder for secrets, and prints them',
    ['grep -r "PRIVATE KEY" ~', 'grep -r "PRIVATE KEY" src'],
    {
      when: (call) => seeksSecrets(call) && sweptBy(call).some((word) => coversHome(word, call.site)),
    },
  ),
];
