import type { Call } from '../call.js';
import { changes, type Rule, reads } from '../rule.js';

const hasNoOperand = ({ operands }: Call): boolean => operands.length === 0;

export const STATUS_RULES: Rule[] = [
  reads(
    `uname|arch|nproc|uptime|free|df|duf|vmstat|iostat|mpstat|pidstat|lscpu|lsmem|lsblk|lsusb|lspci|lsmod|lsns|lslocks|
      lsipc|ipcs|modinfo|findmnt|lsb_release|getconf|locale|tty|getenforce|sestatus|aa-status|getcap|runlevel|
      systemd-detect-virt|systemd-cgls|systemd-cgtop|fc-list|acpi`,
    'shows the state of this machine',
    ['df -h', 'sync'],
  ),
  reads('whoami|id|groups|logname|who|w|users|last|lslogins|atq', 'shows users', ['id -u', 'useradd a']),
  reads('ps|pgrep|pidof|pstree|pmap|pwdx|top|htop|btop|lsof', 'lists processes', ['ps aux', 'pkill a']),
  reads('fuser', 'lists processes', ['fuser 80/tcp', 'fuser -k 80/tcp'], { only: '-v -m -u -n -a' }),
  reads('sensors|lastlog|sar|lshw|dmidecode|blkid', 'shows the state of this machine', ['sar -u 1 3', 'sar -o a'], {
    when: ({ program, words }) =>
      !words.some(({ text }) =>
        (program === 'lshw' ? /^-+dump/ : /^-\w*[oCSgw]|^--(dump|set|clear|garbage)|^-s$/).test(text),
      ),
  }),
  reads('nvidia-smi $', 'shows the state of the GPU', ['nvidia-smi', 'nvidia-smi -r'], {
    only: '-L -q --query-gpu --query-compute-apps --format',
  }),
  reads('date', 'prints the time', ['date -d yesterday +%F', 'date 010100002030'], {
    unless: '-s --set',
    when: ({ args, operands }) => args.has('-j') || operands.every((text) => text.startsWith('+')),
  }),
  reads('hostname', "prints this machine's name", ['hostname -I', 'hostname web1'], {
    when: hasNoOperand,
    unless: '-F --file -b --boot',
  }),
  reads('getent passwd|group|services|protocols', 'looks up a name', [
    'getent passwd root',
    'getent hosts example.com',
  ]),
  reads('dmesg', 'reads the kernel log', ['dmesg -T', 'dmesg -C'], {
    unless: '-c -C -D -E -n -F --clear --read-clear --console-off --console-on --console-level --file',
  }),
  reads('journalctl', 'reads the system log', ['journalctl -u nginx -f', 'journalctl --vacuum-time=1d'], {
    unless: `--vacuum-time --vacuum-size --vacuum-files --rotate --flush --sync --setup-keys --update-catalog
      --relinquish-var --smart-relinquish-var --cursor-file`,
  }),
  reads(
    `systemctl $|status|show|cat|help|list-*|is-*|get-default, service * status, rc-service * status, rc-status,
      timedatectl|hostnamectl|localectl|loginctl|networkctl|resolvectl $|status|show|show-*|list|list-*|*-status,
      coredumpctl $|list|info, systemd-analyze $|time|blame|critical-chain|calendar|security, supervisorctl status`,
    'shows the state of services',
    ['systemctl --user status a', 'systemctl -H web1 status a'],
    { unless: '-H --host' },
  ),
  reads('service $', 'shows the state of services', ['service --status-all', 'service a stop'], {
    flags: '--status-all',
  }),
  reads('sysctl', 'reads kernel settings', ['sysctl -n vm.swappiness', 'sysctl vm.swappiness=1'], {
    only: '-a -A -n -N -e -h --all',
    when: ({ operands }) => !operands.some((text) => text.includes('=')),
  }),
  reads('crontab', 'lists scheduled jobs', ['crontab -l', 'crontab -e'], {
    flags: '-l',
    only: '-l -u',
    when: hasNoOperand,
  }),
  reads(
    'tmux ls|list-sessions|list-windows|list-panes|list-keys|show|show-options',
    "shows tmux's state",
    ['tmux ls', "tmux ls -F '#(id)'"],
    {
      when: ({ words }) => !words.some(({ text }) => /;|#[({]E?[(:]|#\(|^-\w*[cf]/.test(text)),
    },
  ),

  changes('pmap', 'writes a settings file', ['pmap -n', 'pmap -x 1'], { flags: '-n -N --create-rc --create-rc-to' }),
  changes('pidstat', 'runs a program', ['pidstat -e ./x', 'pidstat -d 1'], { flags: '-e' }),
  changes('lspci', 'asks a server for names', ['lspci -q', 'lspci -v'], { flags: '-q -Q' }),
  changes('lsof', 'may write a cache file', ['lsof -Db', 'lsof -i'], { flags: '-D' }),
  changes('ps', 'prints environments, which may hold secrets', ['ps auxe', 'ps -ef'], {
    when: ({ words }) =>
      words.some(
        ({ text }, index) =>
          /^-\w*E|environ/.test(text) ||
          (/^[auxwwfe]*e[auxwfe]*$/.test(text.slice(0, 12)) && words[index - 1]?.text !== '-o'),
      ),
  }),
];
