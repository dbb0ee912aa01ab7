import type { FlagSyntax } from '../syntax/flags.js';

/** Programs that take the same arguments as another. */
const VARIANTS: [RegExp, string][] = [
  [/^(podman|nerdctl)$/, 'docker'],
  [/^(docker|podman)-compose$/, 'docker compose'],
  [/^oc$/, 'kubectl'],
  [/^(tofu|terragrunt)$/, 'terraform'],
  [/^[gmn]awk$/, 'awk'],
  [/^g(sed|find|tar|rm|cp|mv|date|sort|grep)$/, '$1'],
  [/^(z|bz|xz|lz|zstd)?[ef]?grep$/, 'grep'],
  [/^(?:z|bz|xz|lz|zstd)(less|more|diff|cmp)$/, '$1'],
  [/^(python|pip|php|ruby|perl|lua)[\d.]+$/, '$1'],
  [/^(mkfs|newfs)[._].+$|^(mke2fs|mkdosfs|mkntfs|newfs)$/, 'mkfs'],
  [/^(ip6?tables(-nft|-legacy)?)$/, 'iptables'],
  [/^(apt-get|aptitude)$/, 'apt'],
  [/^(yum|microdnf)$/, 'dnf'],
  [/^(micro)?mamba$/, 'conda'],
  [/^(mariadb|mycli)$/, 'mysql'],
  [/^(ncat|netcat)$/, 'nc'],
  [/^pgcli$/, 'psql'],
  [/^mongo$/, 'mongosh'],
  [/^valkey-cli$/, 'redis-cli'],
  [/^fdfind$/, 'fd'],
  [/^batcat$/, 'bat'],
  [/^nodejs$/, 'node'],
  [/^bsdtar$/, 'tar'],
  [/^\[$/, 'test'],
];

export function canonicalName(name: string): string {
  const variant = VARIANTS.find(([pattern]) => pattern.test(name));
  return variant ? name.replace(...variant) : name;
}

export const GIT_LEADING: FlagSyntax = {
  values: '-C -c --git-dir --work-tree --namespace --config-env',
  stopAtOperand: true,
};

const GIT_FILTERS = '--contains --no-contains --merged --no-merged --points-at --sort --format';
const DOCKER = '--context -H --host --config --format --filter --log-level';

/** By names between `|`, each of a program or of a program and its subcommand. */
const SYNTAX: Record<string, FlagSyntax> = {
  'grep|git grep': {
    values: `-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -d --directories
      --include --exclude --exclude-dir --exclude-from --label --binary-files --group-separator -D --devices`,
  },
  'rg|ag|ack': {
    values: `-e --regexp -f --file -m --max-count -A -B -C --context -g --glob --iglob -t --type -T --type-not -r
      --replace -j -M -d --max-depth --pre --sort -E --encoding --ignore-file --context-separator --field-match-separator`,
  },
  sed: { values: '-e --expression -f --file', attached: '-i -I' },
  awk: { values: '-F --field-separator -v --assign -f --file -e --source -i --include', stopAtOperand: true },
  'jq|yq': { values: '--indent -f --from-file' },
  'head|tail': { values: '-n --lines -c --bytes' },
  cut: { values: '-d --delimiter -f --fields -c -b' },
  'sort|shuf': { values: '-o --output -k --key -t --field-separator -S -T' },
  uniq: { values: '-f -s -w --skip-fields --skip-chars --check-chars' },
  xxd: { values: '-c -g -l -s -o -n -len -cols', singleDash: true },
  'tree|iconv|base64|time|strace|ltrace': { values: '-o --output' },
  less: { values: '-o -O --log-file --LOG-FILE -p' },
  date: { values: '-d --date -r --reference -f --file -s --set -v', attached: '-I' },
  find: {
    values: `-name -iname -path -ipath -wholename -regex -iregex -type -size -mtime -mmin -atime -ctime -newer -newermt
      -user -group -perm -maxdepth -mindepth -printf -fprint -fprint0 -fprintf -fls`,
    singleDash: true,
  },
  'cp|mv|ln': { values: '-t --target-directory -S --suffix' },
  install: { values: '-t --target-directory -m --mode -o --owner -g --group' },
  'gzip|gunzip|xz|unxz': { values: '-S --suffix -T --threads' },
  mount: { values: '-t --types' },
  truncate: { values: '-s --size -r --reference' },
  tar: { values: '-f --file -C --directory --exclude -T -X' },
  'zip|unzip': { values: '-d -x -P' },
  rsync: { values: '-e --rsh --exclude --include --filter --exclude-from', switches: '--delete' },
  scp: { values: '-i -P -o -F -J -l -c' },
  curl: {
    values: `-o --output -T --upload-file -F --form -d --data --data-binary --data-urlencode --json -H --header -X
      --request -u --user --key --cert -E --cacert -A`,
  },
  wget: { values: '-O --output-document -P --directory-prefix --post-file --body-file' },
  python: { values: '-c -m -W -X', stopAtOperand: true },
  node: { values: '-e --eval -p --print -r --require', stopAtOperand: true },
  'perl|ruby': { values: '-e -E', attached: '-i -M -I -F', stopAtOperand: true },
  php: { values: '-r -d', stopAtOperand: true },
  'git log|git show|git diff|git shortlog': {
    values: '--output --grep --author --since --until -S -G -n -L',
  },
  'git branch': { values: `${GIT_FILTERS} -u`, switches: '--force' },
  'git tag': { values: `${GIT_FILTERS} -m`, attached: '-n' },
  'git commit|git stash|git merge': { values: '-m --message' },
  'git checkout|git switch': { values: '-b -B -c -C --orphan' },
  'git restore': { values: '-s --source' },
  'git clean': { values: '-e --exclude' },
  'git config': { values: '-f --file --type', switches: '--global --local --system --get' },
  'git remote': { switches: '-v --verbose' },
  'git push': { values: '-o --push-option', switches: '--force' },
  gh: { values: '-R --repo -X --method -q --jq' },
  docker: { values: DOCKER },
  'docker compose': { values: `${DOCKER} -f --file -p --project-name --profile --env-file --project-directory` },
  'docker run|docker create': { values: '-v --volume --mount -e -p --name --pid' },
  'kubectl|helm': {
    values: '-n --namespace --context --kube-context --kubeconfig -o --output -l --selector -c -s --server --template',
    switches: '-A --all-namespaces --all',
  },
  terraform: { singleDash: true },
  aws: { values: '--profile --region --output --query --endpoint-url', switches: '--no-cli-pager --no-paginate' },
  'gcloud|az': { values: '--project --format --zone --region --subscription -o --output', switches: '-q --quiet' },
  systemctl: {
    values: '-t --type --state -p --property -n --lines -H --host -M -o',
    switches: '--user --system --no-pager --no-legend -l --full -a --all --failed -q --quiet --now',
  },
  'timedatectl|hostnamectl|localectl|loginctl|resolvectl|networkctl|coredumpctl': { switches: '--no-pager' },
  journalctl: { values: '-u --unit -n -p -o -g -t --since --until', switches: '--cursor --user' },
  ip: { values: '-n', switches: '-4 -6 -br -brief -c -s -d -o -j -p -h', singleDash: true },
  nmcli: { values: '-f -g', switches: '-t -p' },
  iptables: { values: '-t --table' },
  crontab: { values: '-u' },
  'npm|pnpm|yarn': { values: '--prefix -w --workspace --filter', switches: '-g --global' },
  tmux: { values: '-L -S -t -F' },
  psql: { values: '-c --command -d -h -p -U -f' },
  'redis-cli': { values: '-h -p -n -a -u' },
  'kill|pkill|killall': { singleDash: true },
  'dpkg-query': { values: '-f --showformat' },
  openssl: { values: '-in -out -keyout', singleDash: true },
};

const BY_NAME = new Map(
  Object.entries(SYNTAX).flatMap(([names, syntax]) => names.split('|').map((name) => [name, syntax] as const)),
);

export function syntaxOf(program: string, subcommand?: string): FlagSyntax {
  return BY_NAME.get(`${program} ${subcommand}`) ?? BY_NAME.get(program) ?? {};
}
