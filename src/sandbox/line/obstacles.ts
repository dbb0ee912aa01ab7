// What shows in the line itself that a sandbox would not tell the truth about it.
import type { Call } from '../../command/risk/call.js';
import { isCredentialPath } from '../../command/risk/credentials.js';
import { isOn } from '../../command/risk/rule.js';
import { asksForHelp } from '../../command/risk/rules/help.js';

interface Obstacle {
  /** As in a risk rule. */
  on: string;
  why: string;
  when?: (call: Call) => boolean;
}

const has = (flags: string) => (call: Call) => call.args.has(flags);
const lacks = (flags: string) => (call: Call) => !call.args.has(flags);
const says = (word: RegExp) => (call: Call) => call.words.some(({ text }) => word.test(text));

const NETWORK = 'needs the network';
const PERSON = 'needs a person';
const PROCESSES = 'acts on running programs';

const OBSTACLES: Obstacle[] = [
  { on: 'sudo|doas|pkexec|run0|su|runuser|sudoedit|newgrp|sg', why: 'runs as another user' },
  {
    on: `curl|wget|http|https|xh|aria2c|nc|ncat|socat|telnet|ftp|sftp|scp|ssh|mosh|ssh-copy-id|ping|ping6|dig|nslookup|host|
      whois|traceroute|tracepath|mtr|nmap|kubectl|helm|aws|gcloud|az|gsutil|ansible|ansible-playbook|gh|glab|rclone|mail|
      sendmail|ollama, npm|pnpm|yarn|cargo|poetry publish|unpublish|login, gem push|yank, twine upload, terraform apply|destroy`,
    why: NETWORK,
    when: ({ words }) => words.map(({ text }) => text).join() !== '-V',
  },
  { on: 'git push', why: 'changes another repository' },
  { on: 'rsync', why: NETWORK, when: says(/^[^/-][^/]*:/) },
  {
    on: 'kill|pkill|killall|killall5|renice|fg|bg|disown|shutdown|reboot|halt|poweroff',
    why: PROCESSES,
    when: lacks('-l'),
  },
  { on: 'fuser', why: PROCESSES, when: has('-k --kill') },
  { on: 'nohup|setsid|daemonize|at|batch|systemd-run', why: 'leaves a program running' },
  {
    on: 'psql|mysql|mariadb|redis-cli|mongosh|mongo|dropdb|createdb|pg_dump|mysqldump',
    why: 'needs a database server',
  },
  {
    on: `wall|write|logger|notify-send|xdg-open|open|osascript|xclip|xsel|wl-copy|wl-paste|pbcopy|pbpaste|lp|lpr|code|
      ssh-add|dbus-send|gsettings|say`,
    why: 'talks to another program',
  },
  {
    on: 'vi|vim|nvim|nano|emacs|pico|micro|hx|top|htop|btop|watch|fzf|passwd|visudo|vipw|chsh',
    why: PERSON,
    when: lacks('-b --batch -es --headless'),
  },
  { on: 'chown|chgrp', why: 'would hide what a sandbox forbids', when: has('-f --silent --quiet') },
  {
    on: 'git',
    why: 'names a file that is hidden from a rehearsal',
    when: ({ operands }) => operands.some((text) => text.includes(':') && isCredentialPath(text.replace(/^.*:/, '/'))),
  },
  { on: 'chattr|setfacl|setfattr|setcap|chcon|xattr|chflags', why: 'changes attributes, which a sandbox cannot show' },
  {
    on: 'find',
    why: 'looks at owners, which differ in a sandbox',
    when: says(/^-(user|group|uid|gid|nouser|nogroup)$/),
  },
  { on: 'cd', why: 'needs the folder that your shell was last in', when: says(/^-$/) },
];

/** These show the machine, the user's session or the shell, and in a sandbox would show the sandbox's. */
const STATE_READERS = `ps|pgrep|pidof|pstree|top|lsof|fuser|df|mount|findmnt|lsblk|blkid|lsmem|lscpu|lsusb|lspci|lsmod|lsns|
  ipcs|swapon|id|groups|who|w|users|last|lastlog|logname|tty|stty|tput|uptime|ifconfig|iwconfig|ip|route|arp|netstat|ss|
  nmcli|sysctl|dmesg|journalctl|sensors|nvidia-smi|iostat|ulimit|locale|history|fc|jobs|bind|bindkey|dirs|printenv,
  env|set|export|alias|declare|typeset|shopt|setopt|functions $`;

/** With these, a line that is rated `read` only shows state, and any other changes it. */
const SYSTEM_TOOLS = `systemctl|service|launchctl|loginctl|timedatectl|hostnamectl|tmux|screen|docker|docker-compose|crontab|
  umount|swapoff|mkfs|fdisk|parted|losetup|modprobe|insmod|rmmod|iptables|nft|ufw|firewall-cmd|snap|flatpak|diskutil|defaults`;

/** A script that starts one of these reaches for more than files. */
export const OUTWARD_PROGRAMS =
  `sudo su ps pgrep pkill killall kill lsof df systemctl service crontab tmux docker podman`.split(' ');

export function obstacleIn(call: Call): string | undefined {
  if (call.command.context.remote) return 'it runs on another machine, or in a container';
  const found = OBSTACLES.find(({ on, when }) => isOn(on, call) && (when?.(call) ?? true) && !asksForHelp(call));
  return found && `${call.program} ${found.why}`;
}

export function usesMachineState(call: Call): boolean {
  const { program, args, command, words } = call;
  if (asksForHelp(call) || command.wraps) return false;
  if (program === 'hostname') return args.has('-I -i -A --all-ip-addresses --ip-address') || args.operands.length > 0;
  if (program === 'date') return args.has('-s --set');
  if (program === 'set') return words.length === 0;
  return isOn(STATE_READERS, call) || isOn(SYSTEM_TOOLS, call);
}

export function showsOwners(call: Call): boolean {
  const isLong = isOn('ls|tar|tree', call) && call.args.has('-l -g -o -n -u -v');
  return isLong || isOn('stat|getfacl|namei', call) || (isOn('find', call) && says(/^-f?ls$|%[uUgG]/)(call));
}

/** A builtin that only prints, and that the rating knows no rule for. */
export function onlyShowsShell(call: Call): boolean {
  const { args, operands } = call;
  if (isOn('ulimit|umask|bindkey', call))
    return operands.length === 0 && (call.program !== 'bindkey' || !args.has('-e -v -d'));
  if (isOn('history|dirs', call)) return args.flags.length === 0 && operands.every((text) => /^\d+$/.test(text));
  return isOn('bind|fc', call) && args.has('-l -p -P -v -V -S') && !args.has('-f -r -u -x -e');
}
