import type { FlagSyntax } from './flags.js';

/** A program that runs the command in its arguments. */
export interface Wrapper extends FlagSyntax {
  /** Operands of its own before the command, as the time in `timeout 5 ls`. */
  skip?: number;
  /** The operands are joined by spaces, and a shell reads them. */
  joins?: boolean;
  /** Flags whose value is a script. */
  scriptFlags?: string;
  /** The command is only ever in a script flag. */
  onlyScript?: boolean;
  /** With one of these flags it runs nothing. */
  inert?: string;
  /** Flags that start the command in another folder. */
  moves?: string;
  /** It takes `NAME=value` before the command. */
  assigns?: boolean;
  /** The command runs in the same shell, so that a `cd` lasts. */
  sameShell?: boolean;
  remote?: boolean;
  feeds?: boolean;
  repeats?: boolean;
}

export const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'mksh', 'fish', 'csh', 'tcsh']);

const IN_SHELL: Wrapper = { sameShell: true };
const SWITCH_USER: Wrapper = {
  values: '-c --command -s --shell -g -G -u --user',
  scriptFlags: '-c --command',
  onlyScript: true,
};
const CONTAINER_EXEC: Wrapper = { values: '-e --env --env-file -u --user -w --workdir --index', skip: 1, remote: true };
const CONTAINER_RUN: Wrapper = {
  values: `-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net -m
    --memory --cpus --entrypoint --platform --restart -l --label -h --hostname --gpus --device --cap-add --add-host`,
  skip: 1,
  remote: true,
};
const POD_EXEC: Wrapper = { values: '-n --namespace -c --container --context --kubeconfig', skip: 1, remote: true };

/** By program, or by program and subcommands. */
export const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: {
      values: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R --chroot -r -t -T -U',
      inert: '-l --list -v --validate -e --edit -K -V',
      moves: '-D --chdir -i --login -R --chroot',
      assigns: true,
    },
    doas: { values: '-u -C' },
    pkexec: { values: '--user' },
    run0: { values: '-u --user -g --group -D --chdir', moves: '-D --chdir' },
    su: SWITCH_USER,
    runuser: { ...SWITCH_USER, onlyScript: false },
    env: {
      values: '-u --unset -C --chdir -S --split-string -P -a --argv0',
      scriptFlags: '-S --split-string',
      moves: '-C --chdir',
      assigns: true,
    },
    command: { inert: '-v -V -s -q --search --query', sameShell: true },
    builtin: IN_SHELL,
    noglob: IN_SHELL,
    nocorrect: IN_SHELL,
    and: IN_SHELL,
    or: IN_SHELL,
    not: IN_SHELL,
    begin: IN_SHELL,
    repeat: { skip: 1, sameShell: true, repeats: true },
    eval: { joins: true, sameShell: true },
    __panemate_apart: { joins: true },
    exec: { values: '-a' },
    time: { values: '-o --output -f --format' },
    timeout: { values: '-s --signal -k --kill-after', skip: 1 },
    nice: { values: '-n --adjustment' },
    ionice: { values: '-c --class -n --classdata', inert: '-p -P -u' },
    chrt: { skip: 1, inert: '-p' },
    taskset: { skip: 1, inert: '-p' },
    stdbuf: { values: '-i -o -e --input --output --error' },
    nohup: {},
    setsid: {},
    unbuffer: {},
    busybox: {},
    caffeinate: { values: '-t -w' },
    strace: { values: '-o -e -p -s -u -E -P' },
    ltrace: { values: '-o -e -p -s -u' },
    'systemd-run': { values: '-u --unit -p --property --on-calendar --on-active --uid --gid -E' },
    flock: { values: '-w --timeout -E -c --command', scriptFlags: '-c --command', skip: 1 },
    chroot: { skip: 1, remote: true },
    nsenter: { values: '-t --target', remote: true },
    sshpass: { values: '-p -f -d -P' },
    watch: { values: '-n --interval', attached: '-d', joins: true, repeats: true },
    xargs: {
      values: '-I -J -n --max-args -P --max-procs -L -d --delimiter -E -s --max-chars -a --arg-file -R -S',
      attached: '-i -e -l',
      feeds: true,
      repeats: true,
    },
    parallel: { values: '-j --jobs -n -N -I -a -S --colsep', joins: true, feeds: true, repeats: true },
    ssh: {
      values: '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w -B',
      skip: 1,
      joins: true,
      remote: true,
    },
    'docker exec': CONTAINER_EXEC,
    'docker container exec': CONTAINER_EXEC,
    'docker compose exec': CONTAINER_EXEC,
    'docker-compose exec': CONTAINER_EXEC,
    'podman exec': CONTAINER_EXEC,
    'docker run': CONTAINER_RUN,
    'docker compose run': CONTAINER_RUN,
    'podman run': CONTAINER_RUN,
    'kubectl exec': POD_EXEC,
    'oc exec': POD_EXEC,
    'git submodule foreach': { joins: true, repeats: true },
    'aws-vault exec': { values: '-d --duration --region', skip: 1 },
    dotenv: { values: '-e -f -v' },
    'bundle exec': {},
    'poetry run': {},
    'pipenv run': {},
    'uv run': { values: '--with --python -p --project --group --extra' },
    'pnpm exec': {},
    npx: { values: '-p --package -c --call', scriptFlags: '-c --call' },
    bunx: {},
  } satisfies Record<string, Wrapper>),
);

/** Flags with a value that may stand before a subcommand. */
export const LEADING_VALUES =
  '-n --namespace --context --kubeconfig -f --file -p --project-name -H --host --profile --env-file -C';
