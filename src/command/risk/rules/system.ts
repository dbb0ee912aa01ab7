import type { Call } from '../call.js';
import { changes, endangers, type Rule } from '../rule.js';
import { guardOn } from '../writes.js';

const GUARDS =
  /^(sshd?|ufw|firewalld|nftables|iptables|apparmor|auditd|fail2ban|networking|NetworkManager|systemd-networkd)(\.service|\.socket)?$/;
const ADMIN_GROUP = /(^|[,=G])(sudo|wheel|admin|root|docker)(,|$)/;

/** The first word may be a signal, such as `-1`. After it, `-1` is every process. */
function signalsEverything({ words }: Call): boolean {
  const texts = words.map((word) => word.text);
  return texts.some((text, index) =>
    text === '-1' ? index > 0 : text === '1' && !/^-[sn]$/.test(texts[index - 1] ?? ''),
  );
}

export const SYSTEM_RULES: Rule[] = [
  changes('kill|pkill|killall|renice', 'signals or ends processes', ['kill -9 4242', 'pgrep a']),
  changes(
    'systemctl start|stop|restart|reload|enable|disable|mask|unmask|daemon-reload, service * start|stop|restart|reload',
    'changes a service',
    ['systemctl restart a', 'systemctl status a'],
  ),
  changes('useradd|adduser|groupadd|addgroup|usermod|chsh', 'changes accounts', ['useradd a', 'id a']),

  endangers(
    `shutdown|reboot|halt|poweroff|kexec, init|telinit 0|1|6,
      systemctl|loginctl reboot|soft-reboot|poweroff|halt|kexec|suspend|hibernate|hybrid-sleep|rescue|emergency|isolate`,
    'stops or restarts the machine',
    ['shutdown -r now', 'shutdown -c'],
    { unless: '-c --help --show' },
  ),
  endangers('kill', 'ends every process, or the first', ['kill -9 -1', 'kill -1 4242'], {
    when: signalsEverything,
    unless: '-l -0',
  }),
  endangers('killall5, pkill|killall .|sshd|systemd|init', 'ends processes that the machine depends on', [
    'pkill sshd',
    'pkill node',
  ]),
  endangers(
    'systemctl stop|disable|mask|kill, service * stop',
    'turns off a guard of the machine, or the way in',
    ['systemctl stop firewalld', 'systemctl stop nginx'],
    { operand: GUARDS },
  ),
  endangers('setenforce 0|Permissive|permissive, aa-teardown|aa-disable', 'turns off access control', [
    'setenforce 0',
    'setenforce 1',
  ]),
  endangers('sysctl', 'changes kernel settings', ['sysctl -w kernel.a=0', 'sysctl kernel.a'], { operand: /=/ }),
  endangers(
    'insmod|rmmod|grub-install|update-grub|grub-mkconfig|flashrom',
    'changes the kernel or how the machine starts',
    ['grub-install /dev/sda', 'lsmod'],
  ),
  endangers('userdel|deluser|groupdel|delgroup', 'deletes an account or group', ['userdel -r a', 'useradd a']),
  endangers(
    'passwd *, chpasswd|vipw|visudo',
    'changes who can log in or act as root',
    ['passwd -d root', 'passwd -S root'],
    { unless: '-S --status -c --check' },
  ),
  endangers(
    'usermod|useradd|adduser|gpasswd',
    'gives an account the rights of root',
    ['usermod -aG sudo a', 'usermod -aG video a'],
    {
      when: ({ words, args, operands }) =>
        words.some(({ text }) => ADMIN_GROUP.test(text)) || (args.has('-u --uid') && operands.includes('0')),
    },
  ),
  endangers('setcap', 'gives a program some rights of root', ['setcap cap_setuid+ep a', 'getcap a']),
  endangers('crontab', 'removes or replaces all scheduled jobs', ['crontab -r', 'crontab -e'], {
    when: ({ args, operands }) => args.has('-r') || operands.length > 0,
  }),
  endangers(
    'vi|vim|nvim|nano|emacs|ed|sudoedit|patch',
    'edits system configuration',
    ['sudo nano /etc/fstab', 'nano ~/.bashrc'],
    {
      when: ({ args, site }) => args.operands.some((word) => guardOn(word, site)?.includes('system')),
    },
  ),
];
