import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { hiddenFileShown } from '../../../src/command/risk/shown-files.js';
import { scratchFolder, writeFiles } from '../../support/home.js';

function factsIn(folder, more = {}) {
  const home = scratchFolder({
    'todo.txt': '',
    '.zsh_history': '',
    'Documents/diary.txt': 'dear',
    'jobs/logs/a': '',
    'var/panemate/undo/1': 'dear',
    'app/.git/hooks/pre-commit.sample': '',
    'app/.env': 'DB_PASSWORD=hunter2',
    'app/main.py': '',
    'app/logs/a': '',
    'app/src/lib.py': '',
  });
  symlinkSync('../../Documents', join(home, 'app/src/docs'));
  const environment = { HOME: home, XDG_STATE_HOME: join(home, 'var'), NOTES: join(home, 'Documents'), ...more };
  const cwd = folder.startsWith('/') ? folder : join(home, folder);
  return { program: 'bash', cwd, environment, aliases: new Map([['l', 'ls -l']]), functions: new Set() };
}

const rows = (table) => Object.entries(table).flatMap(([kind, lines]) => lines.map((line) => [line, kind]));

test.each(
  rows({
    nothing: [
      'cat main.py src/*.py',
      'ls -la . src',
      'cd src && cat ../main.py',
      'git log -p main.py',
      'grep -rn TODO .',
      'grep -rnE "def .*load|import os" .',
      'grep -r PASSWORD --include=*.py .',
      'grep -rl PASSWORD .',
      'tar czf app.tgz .',
      'tar cf - src | wc -c',
      'rg PASSWORD',
      'panemate read book.xlsx Sales | wc -l',
      "find . -name '*.py' -exec cat {} +",
      "find src -name '*.py' | xargs wc -l",
      'for f in *.py; do head "$f"; done',
      'cut -d / -f 1 main.py | tr / _ | grep /',
      'df -h / && du -sh ~/Documents && echo ~/Documents',
      'cat /proc/cpuinfo /etc/os-release',
      'ps -p $(pgrep node)',
      'ssh host cat /etc/hostname',
      'uname -a; free -h; lsof -i :80; docker ps; journalctl --disk-usage',
      'systemctl status nginx; systemctl show -p MainPID nginx',
      'docker compose logs web; git config user.name; alias l',
    ],
    outside: [
      'cat ~/Documents/diary.txt',
      'head -1 < ../todo.txt',
      'panemate read ~/Documents/diary.txt',
      'echo "$(<~/todo.txt)"',
      'cat $NOTES/diary.txt',
      'cat src/docs/diary.txt',
      'cat src/docs/../todo.txt',
      'cat $(dirname $PWD)/todo.txt',
      'sh -c "sed -n 1p ~/todo.txt"',
      'while read a; do echo $a; done < ~/todo.txt',
      'for f in ~/Documents/*; do echo $f; done',
      'echo ~/Doc*/*',
      'l ~/Documents',
      'find ~/Documents -name "*.txt"',
      'locate diary',
      'grep -c dear ~/Documents/diary.txt',
      'grep -R dear src',
      'git -C ~/Documents log',
      'git diff --no-index /dev/null ~/todo.txt',
      'env -C ~ cat todo.txt',
      "sed '$r ../todo.txt' main.py",
      'cd ..',
      'cd',
      'cd -',
      'cd jumps-somewhere',
      'journalctl -u nginx | tail',
      'sudo dmesg -T',
      'crontab -l',
      'podman logs web',
      'docker container logs web',
      'systemctl cat backup',
      'last -5',
      'lsof',
      'git config --global --list',
      'alias',
    ],
    credentials: [
      'grep -r PASSWORD .',
      'grep -rv TODO .',
      'grep -rE "[a-z]+2"',
      'rg --hidden -i db_pass',
      'find . -type f -exec cat {} +',
      'find . -type f | xargs grep hunter',
      'diff -rN . /var/empty',
      'tar cf - . | strings',
      'tar -c .',
      'zip -r0 - .',
    ],
    history: ['tail ~/.zsh_history', 'history | tail', 'fc -l', 'tmux capture-pane -p'],
    copies: ['grep -r dear ~', 'tar cf - ~/var | strings', 'cat ~/v*/*/undo/*'],
  }),
)('in a project, `%s` shows %s', async (line, kind) => {
  expect((await hiddenFileShown(line, factsIn('app')))?.hidden ?? 'nothing').toBe(kind);
});

test.each([
  ['.', 'ls -l; cat todo.txt *.txt; du -sh *', undefined],
  ['.', 'cat Documents/diary.txt', 'outside'],
  ['.', 'ls -R', 'outside'],
  ['.', 'find', 'outside'],
  ['.', 'cd Documents', 'outside'],
  ['/', 'ls', undefined],
  ['/', 'cat etc/passwd', 'outside'],
])('%s is no project: `%s` shows %s', async (folder, line, kind) => {
  expect((await hiddenFileShown(line, factsIn(folder)))?.hidden).toBe(kind);
});

test('a cd that CDPATH can take out of the project counts as leaving it', async () => {
  expect(await hiddenFileShown('cd logs', factsIn('app'))).toBeUndefined();
  expect((await hiddenFileShown('cd logs', factsIn('app', { CDPATH: '../jobs' })))?.hidden).toBe('outside');
});

test.each(
  rows({
    danger: [
      'echo {} > ~/var/panemate/consents.json',
      'echo {} > $XDG_STATE_HOME/panemate/consents.json',
      'cp main.py ~/.config/panemate/tools/',
      'cp ~/var/panemate/undo/1 .',
      'cp main.py .git/hooks/pre-commit',
      'cd .git/hooks && mv pre-commit.sample pre-commit',
      'chmod +x .git/hooks/pre-commit',
      'tee -a .git/modules/lib/config',
      'sed -i s/a/b/ .git/config',
      'ln -s ../../main.py .git/hooks/post-merge',
      `python3 -c "open('.git/hooks/pre-commit', 'w').write('x')"`,
      "python3 <<END\nopen('.git/config', 'a')\nEND",
      'git config core.fsmonitor ./watch.sh',
      "git config --global alias.st '!sh ./x'",
      'git config set core.hooksPath hooks',
      'echo run ./x >> ~/.tmux.conf',
      'echo x > .husky/pre-push',
    ],
    change: [
      'commands[ls]=./x; ls',
      'functions[ls]=id',
      'aliases+=(ls id)',
      'options[errexit]=on',
      'rm .git/index.lock',
      'git add .husky/pre-push',
      'git config user.name Al',
      'git config alias.st status',
      'git config --unset core.hooksPath',
      'git config credential.helper store',
      'echo x > src/hooks/config',
      'echo x >> .gitignore',
    ],
    read: ['cat .git/config', 'ls .git/hooks', 'git config core.hooksPath'],
  }),
)('`%s` is a %s', async (line, risk) => {
  expect((await rateCommand(line, factsIn('app'))).risk).toBe(risk);
});

test('a key is found behind any number of files that a glob matches first', async () => {
  const facts = factsIn('app');
  writeFiles(facts.cwd, Object.fromEntries([...Array(600).keys(), 'z.key'].map((name) => [`many/${name}`, ''])));
  expect((await rateCommand('head many/*', facts)).risk).toBe('danger');
});

test('`set` prints the environment only when it is bare', async () => {
  expect((await rateCommand('set -e')).reasons).toEqual(['changes your shell for later commands']);
  expect((await rateCommand('set')).reasons).toEqual([expect.stringContaining('prints the environment')]);
});

test.each([
  ['.viminfo', 'history'],
  ['.bash_history-04242.tmp', 'history'],
  ['.zsh_sessions/1A.history', 'history'],
  ['.local/state/zsh/history', 'history'],
  ['docs/zsh/history', undefined],
])('the file %s is private as %s', async (name, kind) => {
  const facts = factsIn('app');
  writeFiles(facts.cwd, { [name]: '' });
  expect((await hiddenFileShown(`cat ${name}`, facts))?.hidden).toBe(kind);
});

test.each([
  ['panemate read all.zip plan.docx | wc -l', 'read'],
  ['panemate read all.zip app/.env', 'danger'],
  ['panemate read ~/.ssh/id_rsa.gz', 'danger'],
])('%s is rated %s', async (command, risk) => {
  expect((await rateCommand(command, factsIn('app'))).risk).toBe(risk);
});
