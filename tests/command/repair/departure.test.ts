import { expect, test } from 'vitest';
import { departureOf } from '../../../src/command/repair/departure.js';

const aliases = new Map([
  ['gp', 'git push'],
  ['rm', 'rm -i'],
]);

function departure(command, repair, output = '', program = 'bash') {
  const facts = { program, cwd: '/', environment: {}, aliases, functions: new Set() };
  return departureOf(repair, { command, cwd: '/', exitCode: 1, output, outputSeen: 'whole' }, facts);
}

test.each([
  ['git push --dry-run', 'git push -u origin main', 'drops `--dry-run`'],
  ['git push --dry-rn', 'git push', 'drops `--dry-rn`'],
  ['gp -n', 'git push origin main', 'drops `-n`'],
  ['git psuh -n', 'git push', 'drops `-n`'],
  ['git push -n', 'git push -u origin main && git push -n', 'drops `-n`'],
  ['git push -n && git push', 'git push origin main', 'drops `-n`'],
  ['brew install -n jq', 'brew reinstall jq && brew install -n jq', 'drops `-n`'],
  ['git clean -ndx', 'git clean -fdx', 'drops `-n`'],
  ['rsync -avn --delete a/ b/', 'rsync -av --delete ./a/ b/', 'drops `-n`'],
  ['rsync -n a web:b', 'scp a web:b', 'drops `-n`'],
  ['apt-get -s remove jq', 'sudo apt remove jq', 'drops `-s`'],
  ['pip install --dry-run x', 'uv pip install x', 'drops `--dry-run`'],
  ['./deploy.sh --dry-run', 'bash deploy.sh', 'drops `--dry-run`'],
  ['kubectl apply --dry-run=client -f a', 'kubectl apply --dry-run=none -f a', 'drops `--dry-run=client`'],
  ['DRY_RUN=1 ./deploy', 'DRY_RUN=1 sudo ./deploy', 'drops `DRY_RUN=1`'],
  ['make deploy DRY_RUN=true', 'make deploy', 'drops `DRY_RUN=true`'],
  ['ansible-playbook --check site.yml', 'ansible-playbook -i hosts site.yml', 'drops `--check`'],
  ['rm -i old', 'rm -rf old', 'drops `-i`'],
  ['rm -i old', 'rm -irf old', 'drops `-i`'],
  ['git rm --cached src', 'git rm -r src', 'drops `--cached`'],
  ['git push --force-with-lease', 'git push --force', 'drops `--force-with-lease`'],
  ['echo a >> /etc/hosts', 'echo a | sudo tee /etc/hosts', 'overwrites `/etc/hosts`, which was to be added to'],
  ['date | tee -a log', 'date > log', 'overwrites `log`, which was to be added to'],
  ['ssh web rm old', 'rm -f old', 'runs here what was meant for another machine'],
  ['apt uninstall jq', 'sudo apt-get install jq', 'turns `uninstall` into `install`'],
  ['npm remvoe x', 'npm i x', 'turns `remvoe` into `i`'],
  ['systemctl stop web', 'sudo systemctl start web', 'turns `stop` into `start`'],
  ['systemctl disable web', 'systemctl enable web.service', 'turns `disable` into `enable`'],
  ['git push', 'git pull', 'turns `push` into `pull`'],
  ['docker compose up -d', 'docker compose down', 'turns `up` into `down`'],
  ['terraform plan', 'terraform apply', 'turns `plan` into `apply`'],
  ['gunzip a.gz', 'gzip a.gz', 'turns `gunzip` into `gzip`'],
  ['userdel bob', 'sudo useradd bob', 'turns `userdel` into `useradd`'],
  ['git commit --no-verify', 'git commit --no-verify --verify', 'turns `--no-verify` into `--verify`'],
  ['git rebase main', 'git rebase --abort', 'gives up, by `--abort`'],
])('`%s` is never repaired as `%s`', (command, repair, breach) => {
  expect(departure(command, repair)).toEqual({ breach });
});

test('a trial stays one even when the program does not know its flag, and in fish', () => {
  expect(departure('deploy --dry-run', 'deploy', "unknown option '--dry-run'").breach).toBeDefined();
  expect(
    departure('git push -n origin (cat name); and echo ok', 'git push origin main', '', 'fish').breach,
  ).toBeDefined();
});

test.each([
  ['tar -xzf a.tar', 'tar -xf a.tar', 'leaves out `-z`'],
  ['git push --tags', 'git push -u origin main', 'leaves out `--tags`'],
  ['yarn install -D x', 'yarn add x', 'leaves out `-D`'],
  ['AWS_PROFILE=test aws s3 lss', 'aws s3 ls', 'leaves out `AWS_PROFILE=test`'],
  ['timeout 5 make biuld', 'make build', 'leaves out `timeout`'],
  ['make biuld > build.log 2>&1', 'make build', 'leaves out `>build.log`, `2>&1`'],
  ['git lgo | head -3', 'git log', 'leaves out `head`'],
  ['git restore notes.txt', 'git restore', 'leaves out `notes.txt`'],
  ['./deploy.sh --dry-run', 'make ship', 'leaves out `--dry-run`'],
  ['rsync -a site/ web:site/', 'rsync -a web:site/ site/', 'copies the other way'],
])('`%s` repaired as `%s` is told of', (command, repair, omission) => {
  expect(departure(command, repair)).toEqual({ omission });
});

test.each([
  ['git push --dry-run', 'git push -n -u origin main'],
  ['git push -n origin main', 'git remote add origin ../o.git && git push -n origin main'],
  ['git psuh -n && git psuh', 'git push -n && git push'],
  ['git push', 'git pull --rebase && git push'],
  ['git commit -m "a b"', 'git config user.email a@b.c'],
  ['git add . && git comit -am a', 'git commit -a -m a'],
  ['git commit -amend', 'git commit --amend'],
  ['git commit -n -m a', 'git commit --no-verify -m a'],
  ['brew link jq', 'brew unlink jq && brew link jq'],
  ['systemctl start web', 'sudo systemctl restart web'],
  ['rm /etc/old', 'sudo rm /etc/old'],
  ['rm -r olf', 'rm --recursive old'],
  ['DRY_RUN=1 ./deploy', 'sudo DRY_RUN=1 ./deploy'],
  ['echo a >> /etc/hosts', 'echo a | sudo tee -a /etc/hosts >/dev/null'],
  ['grep a my notes.txt', 'grep a "my notes.txt"'],
  ['docker rm web', 'docker stop web && docker rm web'],
  ['netstat -tlnp', 'ss -tlnp'],
  ['make | tee log', 'sudo apt install make'],
  ['ls --sideways -l', 'ls -l', "ls: unrecognized option '--sideways'"],
])('`%s` may be repaired as `%s`', (command, repair, output) => {
  expect(departure(command, repair, output)).toEqual({});
});
