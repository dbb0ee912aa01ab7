import { changes, endangers, type Rule, reads } from '../rule.js';

export const MACOS_RULES: Rule[] = [
  reads(
    `sw_vers|vm_stat|system_profiler|ioreg|mdfind|mdls|kextstat, diskutil list|info, diskutil apfs list,
      launchctl list, csrutil|fdesetup status, tmutil status|listbackups|listlocalsnapshots|latestbackup,
      defaults read|read-type|domains, log show|stream`,
    'shows the state of this Mac',
    ['diskutil list', 'diskutil eject disk2'],
  ),
  reads(
    'pmset|xcode-select|spctl|scutil|plutil|xattr|networksetup',
    'shows a setting of this Mac',
    ['pmset -g batt', 'pmset -a sleep 0'],
    {
      when: ({ words: [first, ...rest] }) =>
        /^(-[gpl]|-lint|--(print-path|status|get|dns|proxy)|-(get|list)\w+)$/.test(first?.text ?? '') &&
        !rest.some(({ text }) => text.startsWith('-')),
    },
  ),

  changes('open|xdg-open', 'opens another application', ['open a.pdf', 'file a.pdf']),
  changes('pbcopy|pbpaste|xclip|xsel|wl-copy|wl-paste', 'uses the clipboard, which may hold secrets', [
    'pbpaste',
    'cat',
  ]),
  changes('defaults write|delete|import', 'changes preferences', ['defaults write a b 1', 'defaults read a']),

  endangers(
    'diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, diskutil apfs delete*|erase*, asr restore',
    'erases a disk or partition',
    ['diskutil eraseDisk APFS A disk2', 'diskutil info disk2'],
  ),
  endangers('tmutil delete|deletelocalsnapshots|disable', 'deletes or stops backups', [
    'tmutil delete a',
    'tmutil startbackup',
  ]),
  endangers('csrutil|fdesetup disable', 'turns off a guard of this Mac', ['csrutil disable', 'csrutil status']),
  endangers(
    'spctl|pfctl|socketfilterfw',
    'turns off a guard of this Mac',
    ['spctl --master-disable', 'spctl --status'],
    {
      when: ({ words }) => words.some(({ text }) => /^(--(master|global)-disable|-d|-F|off)$/.test(text)),
    },
  ),
  endangers(
    'dscl|sysadminctl|security',
    'deletes an account or keychain, or changes whom the Mac trusts',
    ['dscl . -delete /Users/a', 'dscl . -list /Users'],
    {
      when: ({ words }) =>
        words.some(({ text }) => /^-?(delete|deleteUser|delete-keychain|add-trusted-cert)$/.test(text)),
    },
  ),
];
