import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { missing, SHELLS } from '../support/programs.js';
import { furnished } from './project.js';

const lines = (text) => text.trim().split(/\n\s*/);

const IN_EVERY_SHELL = lines(`
  rm a.txt 'my notes.md' link broken
  rm -rf src out
  rm *.txt
  rm -r src/* out/*/
  rm {a,b}.txt
  rm ~/common/target.txt
  rm "$HOME/work/a.txt" $PWD/b.txt
  rm src/deep/**/*.log
  cd src && rm -r deep a.txt
  cd door && rm target.txt
  cd src; cd ..; rm a.txt
  test -d nothing && cd src; rm a.txt
  mv a.txt b.txt
  mv *.txt out
  cp -R src out
  echo new > a.txt; echo more >> b.txt; echo x > fresh 2> errors
  cat a.txt | sort | tee b.txt link > /dev/null
  mkdir -p x/y/z && cd x/y && touch one z/two
  find . -name '*.log' -delete
  sh -c 'cd src; rm a.txt'; rm b.txt
`);

const IN_BASH = lines(String.raw`
  rm -r door/
  rm door/../work/a.txt
  rm -d src/empty
  unlink a.txt
  rmdir src/empty
  rm src/deep/er/x.log && rmdir -p src/deep/er
  rm -rf src && mkdir src && echo x > src/a.txt
  rm [ab].tx?
  mv src moved
  mv src/deep door
  mv a.txt link
  mv a.txt tmp && mv b.txt a.txt && mv tmp b.txt
  mv src new && rm new/a.txt && chmod 700 new
  mkdir kept && mv a.txt b.txt kept
  mkdir kept && cp a.txt kept/ && cp -R src kept
  cp a.txt b.txt
  cp a.txt link
  cp b.txt out
  cp -p run.sh a.txt
  cp -a src/. out
  cp -R src copy
  cp -R door copy
  cp a.txt{,.bak}
  cp /dev/null a.txt
  ln -s a.txt new
  ln -sf a.txt b.txt
  ln -sfn src door
  ln -s ../work/a.txt door
  ln -s src/deep
  ln -f a.txt b.txt
  mkdir -m 700 one two
  touch new broken
  echo x > link
  echo x > broken
  : > a.txt
  { echo a; echo b; } &> a.txt
  sed -i.bak 's/a/A/g' a.txt b.txt
  sed -E -i.bak -e '1d' -e '/^x[0-9]+$/,$s|a/b|c|' src/a.txt
  perl -pi -e 's/alpha/omega/g' a.txt
  truncate -s 2 a.txt link new
  dd if=b.txt of=a.txt
  sort -o a.txt b.txt
  uniq a.txt b.txt
  gzip a.txt src/a.txt
  gzip -k a.txt && rm a.txt && gunzip -k a.txt.gz
  tar czf a.txt src && rm -r src
  chmod 600 a.txt link
  chmod -x run.sh
  chmod -R go-rwx src door
  find src -type f -delete
  find . -empty -delete
  find src -mindepth 1 ! -name '*.txt' -delete
  find . \( -iname 'c.*' -o -path './src/*.txt' \) -type f -delete
  find . -name deep -prune -exec rm -rf {} +
  find . -type f -name '*.txt' -exec chmod 640 {} \;
  find . -name '*.md' -print0 | xargs -0 rm
  find src -type f | xargs rm
  for f in *.txt; do mv "$f" "${'$'}{f%.txt}.md"; done
  for d in src out; do rm -r "$d"; done
  d=src; rm -r "$d/deep"
  (cd src && rm a.txt); rm b.txt
  if [ -f a.txt ]; then rm a.txt; else rm b.txt; fi
  LC_ALL=C command rm a.txt
`);

const WITH_GNU_TOOLS = lines(`
  sed -i s/a/A/ a.txt link
  sed -i --follow-symlinks s/a/A/ link
  sed --in-place=.orig '$a last' a.txt
  mv -t out a.txt run.sh
  cp -rT src out
  rm src --recursive
  find . -type f -size -2 -mtime -1 -name '*.log' -delete
`);

describe.each(SHELLS)('in %s', (shell) => {
  test.skipIf(missing(shell)).each(IN_EVERY_SHELL)('undoes %s', (command) => furnished(shell).expectRoundTrip(command));
});

test.each([...IN_BASH, ...(process.platform === 'linux' ? WITH_GNU_TOOLS : [])])('undoes %s', (command) =>
  furnished().expectRoundTrip(command),
);

test.each([
  ['bash', 'shopt -s dotglob nocaseglob', 'rm *.txt'],
  ['bash', 'shopt -s nullglob', 'cp a.txt b.txt *.none'],
  ['bash', 'shopt -s dotglob', 'for f in *.txt; do rm "$f"; done'],
  ['bash', 'set -P', 'cd door && cd .. && rm -f a.txt common/target.txt'],
  ['zsh', 'setopt globdots nocaseglob', 'mv *.txt src'],
])('a shell option that cannot be seen does not break the promise: %s, %s', (shell, options, command) =>
  furnished(shell).expectRoundTrip(command, options),
);

test('undoes a heredoc, and a name with a line break', async () => {
  const at = furnished();
  await at.expectRoundTrip("cat > a.txt <<'EOF'\n#!/bin/sh\necho it's $x!\nEOF");
  at.sh("touch $'two\\nlines.txt'");
  await at.expectRoundTrip('rm *.txt');
});

test('undoes a touch, and gives a deleted file its time back', async () => {
  const at = furnished();
  at.sh('touch -t 200102030405 a.txt');
  const { mtimeMs } = statSync(at.path('a.txt'));
  for (const command of ['touch a.txt', 'rm a.txt']) {
    await at.run(command);
    await at.undo();
    expect(statSync(at.path('a.txt')).mtimeMs).toBe(mtimeMs);
  }
});

test.each(
  lines(`
  printf 'rm a.txt; mkdir -p x/y; echo z > x/y/z; chmod 700 src' | sh
  awk '{ print > "split-" NR }' a.txt b.txt
  ls | grep txt | xargs rm
  rm $(echo a.txt) && ln -s src a.txt
  tar cf - src | tar xf - -C out
  rm -r src && echo file > src && rm b.txt && mkdir b.txt
  cd ../common && sh -c 'rm $(ls)'
  perl -e 'unlink shift' ../common/target.txt
  perl -e 'open F, ">../common/made.txt"'
  gzip ../common/target.txt
  cp a.txt ../common
  mkdir -p ../far/away && mv src ../far/away
  find ../common -name '*.txt' | xargs rm
  for f in ../common/*.txt; do mv "$f" "${'$'}{f%.txt}.md"; done
`),
)('undoes what no rule foresees, and what is named outside the project: %s', (command) =>
  furnished().expectRoundTrip(command),
);

test.each(['chmod -R 600 src', 'chmod 000 src a.txt', 'chmod -R u+w src && rm -r src', 'cp -Rp src copy'])(
  'undoes %s where the owner is locked out',
  async (command) => {
    const at = furnished();
    at.sh('chmod 444 src/a.txt; chmod 555 src/deep');
    const before = at.tree();
    await at.run(command);
    await at.undo();
    expect(at.tree()).toEqual(before);
    at.sh('chmod -R u+w .');
  },
);

test.each(
  lines(`
  rm work/[[:alpha:]].txt
  mv "work/[x] a".t?t common/
  cp work/a.txt work/src/deep/ && cp work/src/deep/*.txt work/out/src/
  gzip work/a.txt && mv work/*.gz common
  for f in work/*.txt; do cp "$f" "$f.bak"; done
  cd work; for f in *.txt; do mv "$f" "old_$f"; done
`),
)('in the home folder, reads the patterns of %s', async (command) => {
  const at = furnished();
  at.sh('touch "[x] a.txt"');
  at.facts.cwd = at.home;
  await at.expectRoundTrip(command);
});

test.each([
  'echo x > src/b.txt; cp -R src/. out/',
  'find . -name link -exec chmod 600 {} +',
  'mv door way && rm way/target.txt',
  'cp -P link second && echo x > second',
])('follows the link that leads %s out of the project', (command) => furnished().expectRoundTrip(command));

test('covers the whole repository from a subfolder', async () => {
  const at = furnished();
  at.sh("git init -q; echo 'rm ../a.txt; echo x > ../out/new' > src/tidy.sh");
  at.facts.cwd = at.path('src');
  await at.expectRoundTrip('sh tidy.sh');
});

test('copies the file that CDPATH leads to', async () => {
  const at = furnished();
  at.sh('mkdir -p ../jobs/logs logs; echo theirs > ../jobs/logs/old.txt; echo mine > logs/old.txt');
  at.facts.cdPath = [`${at.home}/jobs`];
  await at.expectRoundTrip('cd logs && rm old.txt', 'CDPATH=~/jobs');
  expect(at.tree()).not.toHaveProperty(['jobs/logs/old.txt']);
});

test('takes names as bytes', async (context) => {
  const at = furnished();
  context.skip(process.platform !== 'linux', 'macOS refuses names that are not UTF-8');
  const look = () => at.sh('find . -type f -exec md5sum {} + | sort | od -c; readlink odd | od -c');
  at.sh(String.raw`mkdir $'d\351'; echo one > $'d\351/caf\351'; echo two > $'caf\350'; ln -s $'caf\350' odd`);
  await at.expectRoundTrip(`rm -r d? odd; for f in caf?; do echo x > "$f"; done`, '', look);
});
