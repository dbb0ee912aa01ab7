import type { Call } from '../call.js';
import { changes, endangers, type Rule, reads } from '../rule.js';

const PARTITIONERS = 'fdisk|sfdisk|cfdisk|gdisk|sgdisk|parted';

function onlyPrintsTable({ program, args, operands }: Call): boolean {
  const printing = program === 'parted' ? /^-(l|s|m|-list)$/ : /^-(l|p|-list|-print|-dump)$/;
  // sgdisk's `-l` loads a table from a backup.
  if (!args.flags.every(({ name }) => printing.test(name)) || (program === 'sgdisk' && args.has('-l'))) return false;
  if (program !== 'parted') return args.flags.length > 0;
  return (
    (args.has('-l --list') || operands.includes('print')) &&
    operands.slice(1).every((text) => /^(print|free|all)$/.test(text))
  );
}

export const DISK_RULES: Rule[] = [
  reads(PARTITIONERS, 'lists partitions', ['fdisk -l', 'fdisk /dev/sda'], { when: onlyPrintsTable }),
  reads('mount|swapon|losetup|lvs|vgs|pvs $', 'lists volumes', ['mount', 'mount -a'], {
    only: '-l -t -s --show --list --summary',
  }),
  reads(
    'lvdisplay|vgdisplay|pvdisplay, zfs|zpool list|status|get|iostat, btrfs filesystem|subvolume show|df|usage|list, cryptsetup status',
    'lists volumes',
    ['zpool status', 'zpool scrub tank'],
    { unless: '-c' },
  ),
  reads('smartctl', "shows a disk's health", ['smartctl -a /dev/sda', 'smartctl -t long /dev/sda'], {
    only: '-a -A -H -i -x --all --health --info --scan',
  }),

  changes('mount|umount|swapon|swapoff *', 'attaches or detaches a volume', ['umount /mnt', 'mount']),

  endangers(
    'mkfs|mkswap|blkdiscard|pvcreate, nvme format|sanitize, cryptsetup luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|reencrypt',
    'erases a disk or partition',
    ['mkfs.xfs /dev/sdb1', 'which mkfs.xfs'],
  ),
  endangers('wipefs', 'erases a disk or partition', ['wipefs -a /dev/sdb', 'wipefs /dev/sdb'], {
    flags: '-a --all -o --offset',
    unless: '-n --no-act',
  }),
  endangers(PARTITIONERS, 'can rewrite a partition table', ['parted /dev/sdb mklabel gpt', 'parted /dev/sdb print'], {
    when: (call) => !onlyPrintsTable(call),
  }),
  endangers(
    'lvremove|vgremove|pvremove|lvreduce, zfs|zpool destroy|rollback|labelclear, zpool create, btrfs subvolume delete',
    'destroys a volume or its data',
    ['zfs destroy tank/a', 'zfs snapshot tank/a@b'],
  ),
  endangers('mdadm|hdparm', 'overwrites a disk', ['mdadm --zero-superblock /dev/sdb', 'mdadm --detail /dev/md0'], {
    flags: '--create --zero-superblock --security-erase --security-erase-enhanced --write-sector --trim-sector-ranges',
  }),
  endangers('badblocks', 'overwrites a disk', ['badblocks -wsv /dev/sdb', 'badblocks -sv /dev/sdb'], { flags: '-w' }),
  endangers(
    'ddrescue|dcfldd|fsck|e2fsck|xfs_repair|resize2fs|debugfs',
    'writes straight to a disk',
    ['fsck -y /dev/sdb1', 'fsck -n /dev/sdb1'],
    { operand: /\/dev\//, unless: '-n -N' },
  ),
  endangers(
    'restic|borg forget|prune|delete',
    'deletes backups',
    ['restic forget --prune', 'restic forget --dry-run'],
    { unless: '-n --dry-run' },
  ),
];
