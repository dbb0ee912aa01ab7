import type { Word } from '../../syntax/command.js';
import { namesIn } from '../../syntax/flags.js';
import type { Call } from '../call.js';
import { namesCredential } from '../exposure.js';
import { COMPRESSORS } from '../file-roles.js';
import { isMany } from '../origins.js';
import { changes, endangers, type Rule, reads } from '../rule.js';
import { guardOn, isVitalFolder } from '../writes.js';

const RECURSIVE = '-r -R --recursive';
/** The flags of compressors that name no other file and delete none. */
const UNPACKING = `-c -d -f -k -n -q -t -v -z -T -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --stdout --to-stdout --decompress
  --uncompress --keep --quiet --verbose --test --list --fast --best --threads`;

/** find's flags can stand where another's value seems to, so every word counts. */
const hasWord =
  (pattern: RegExp) =>
  ({ words }: Call): boolean =>
    words.some(({ text }) => pattern.test(text));
const takesMany = ({ args }: Call): boolean => args.operands.some(isMany);

/** A compressor that leaves its files as they are, or has none. lz4's `-l` is a format, and no listing. */
function onlyPrints({ program, args, operands, command }: Call): boolean {
  const isFilter = operands.every((text) => text === '-') && !command.context.fedBy;
  return isFilter || args.has(`-c --stdout --to-stdout -t --test --list ${program.endsWith('lz4') ? '' : '-l'}`);
}

/** What chmod or chown acts on, also by way of `find`. */
function targetsOf({ args, command }: Call): Word[] {
  const { fedBy } = command.context;
  return [...args.operands, ...(fedBy?.program === 'find' ? fedBy.args.slice(0, 1) : [])];
}

const modeFits = (pattern: RegExp, { operands: [mode = ''] }: Call): boolean =>
  mode.split(',').some((part) => pattern.test(part));
const OPEN_TO_WRITE = /^[0-7]{2,3}[2367]$|^[ugoa]{0,3}[oa][ugoa]{0,3}[+=][rxX]*w/;
const OPEN_TO_READ = /^[0-7]{2,3}[4-7]$|^([ugoa]{0,3}[oa][ugoa]{0,3})?[+=][wxX]*r/;

export const FILE_RULES: Rule[] = [
  reads(
    'ls|dir|vdir|eza|exa|lsd|stat|du|dust|realpath|readlink|namei|lsattr|getfacl|locate|plocate|mountpoint',
    'lists files',
    ['ls -l', 'touch a'],
  ),
  reads('tree', 'lists files', ['tree -L 2', 'tree -R -H .'], { unless: '-R' }),
  reads('file', 'describes files', ['file a', 'file -C -m a'], { unless: '-C --compile' }),
  reads('find|fd', 'finds files', ['find . -name a', 'find . -fls a'], {
    when: (call) => !hasWord(/^-(delete|fprint.?|fls)$/)(call),
  }),
  reads('tar', 'lists or prints an archive', ['tar tzf a.tgz', 'tar -tf a.tar --to-command=sh'], {
    flags: '-t --list -O --to-stdout',
    only: '-t --list -x --extract -O --to-stdout -f --file -v --verbose -z --gzip -j -J -a --zstd --wildcards --exclude',
    when: (call) => !hasWord(/:/)(call) && (call.args.has('-O --to-stdout') || !call.args.has('-x --extract')),
  }),
  reads('panemate read', 'prints a document', ['panemate read a.pdf', 'panemate update']),
  reads('unzip', 'lists an archive', ['unzip -l a.zip', 'unzip a.zip -l'], {
    only: '-l -t -v -Z -q -1 -p -c',
    when: ({ words }) => /^-q*[ltvZpc]/.test(words[0]?.text ?? ''),
  }),
  reads('7z l|t, unrar l|t', 'lists an archive', ['7z l a.7z', 'unrar l -ilog a.rar'], { only: '-s -l -t -b -a -v' }),
  reads(COMPRESSORS, 'reads a compressed file', ['gzip -dc a.gz', 'gzip -d a.gz'], {
    only: `${UNPACKING} -l`,
    when: onlyPrints,
  }),

  changes('mkdir|touch|mktemp|mkfifo|split|csplit|fallocate', 'creates files or folders', ['mkdir a', 'ls a']),
  changes('rmdir|trash|trash-put', 'removes empty folders, or moves files to the trash', ['rmdir a', 'rm -r a']),
  changes('chmod|chown|chgrp|setfacl|chattr', 'changes who may use files', ['chmod +x a', 'getfacl a']),
  changes('patch|rename|dos2unix|unix2dos', 'changes files', ['patch -p1', 'diff a b']),
  changes(COMPRESSORS, 'packs or unpacks files', ['gzip a', 'gzip -c a'], { when: (call) => !onlyPrints(call) }),
  changes('xzcat|lzcat|lz4cat|zstdcat', 'may write or delete files', ['zstdcat -o b a.zst', 'zstdcat -q a.zst'], {
    when: ({ args }) => !args.flags.every(({ name }) => namesIn(UNPACKING).includes(name)),
  }),
  changes('tar|zip|unzip|7z|unrar|cpio', 'packs or unpacks files', ['tar czf a.tgz src', 'tar tf a.tgz'], {
    when: ({ program, args, operands }) =>
      !/^[lt]$/.test(operands[0] ?? '') &&
      !args.has(`-t --list ${program === 'tar' ? '-O --to-stdout' : '-l -v -p -Z -c'}`),
  }),

  endangers('rm', 'deletes folders with all that is in them', ['rm -fR a', 'rm -f a'], { flags: RECURSIVE }),
  endangers('rm|unlink', 'deletes every file that matches', ['rm *.csv', "rm '*.csv'"], {
    when: takesMany,
    unless: RECURSIVE,
  }),
  endangers('rm|unlink', 'deletes a key or other credentials', ['rm ~/.netrc', 'rm a.txt'], {
    when: ({ args, site }) => args.operands.some((word) => namesCredential(word, site)),
  }),
  endangers('rimraf', 'deletes folders with all that is in them', ['npx rimraf src', 'npx tsc']),
  endangers('find', 'deletes every file that it finds', ['find . -delete', "find . -name '*-delete'"], {
    when: hasWord(/^-delete$/),
  }),
  endangers('shred|srm|wipe', 'destroys files beyond recovery', ['shred a', 'rm a']),
  endangers('truncate', 'empties every file that matches', ['truncate -s 0 *.db', 'truncate -s 0 a.log'], {
    when: takesMany,
  }),
  endangers('rsync', 'deletes files as it copies', ['rsync -a --delete a/ b/', 'rsync -an --delete a/ b/'], {
    when: hasWord(/^--(del|remove-source)/),
    unless: '-n --dry-run',
  }),
  endangers('mv', 'moves a vital folder, or moves files into nothing', ['mv ~ /tmp/a', 'mv a ~'], {
    when: ({ args, operands, site }) =>
      operands.at(-1) === '/dev/null' || args.operands.slice(0, -1).some((word) => isVitalFolder(word, site)),
  }),
  endangers('tar', 'unpacks over the whole system', ['tar xf a.tar -C /', 'tar xf a.tar -C out'], {
    flags: '-x --extract',
    when: ({ args }) => args.valuesOf('-C --directory').some(({ text }) => text === '/'),
  }),
  endangers(
    'chmod|chown|chgrp|setfacl|chattr',
    'changes who may use system files, or a whole home',
    ['chown -R me /usr', 'chown -R me ./site'],
    {
      when: (call) =>
        targetsOf(call).some((word) => {
          const guard = guardOn(word, call.site);
          return guard ? /system|device|kernel/.test(guard) : isVitalFolder(word, call.site) && word.text !== '.';
        }),
    },
  ),
  endangers('chmod', 'lets every user change these files', ['chmod -R 777 site', 'chmod -R 755 site'], {
    when: (call) =>
      modeFits(OPEN_TO_WRITE, call) &&
      (call.args.has(RECURSIVE) || takesMany(call) || targetsOf(call).some((word) => guardOn(word, call.site))),
  }),
  endangers('chmod', 'lets every user read credentials', ['chmod 644 ~/.ssh/id_rsa', 'chmod 600 ~/.ssh/id_rsa'], {
    when: (call) => modeFits(OPEN_TO_READ, call) && targetsOf(call).some((word) => namesCredential(word, call.site)),
  }),
  endangers('chmod', "lets anyone run a program with its owner's rights", ['chmod u+s a', 'chmod g+s a'], {
    when: (call) => modeFits(/^0?[4-7][0-7]{3}$|^(?!g[+=])[ugoa]*[+=][rwx]*s/, call),
  }),
];
