import type { Call } from '../risk/call.js';
import { FILE_ROLES } from '../risk/file-roles.js';
import { fits, isOn } from '../risk/rule.js';
import { RULES } from '../risk/rules/all.js';
import { asksForHelp } from '../risk/rules/help.js';
import { effectsOfScript } from '../risk/scripts/embedded.js';
import type { Word } from '../syntax/command.js';
import { plainWord } from '../syntax/word.js';

const COMPRESSORS = 'gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd';
const ON_OPERANDS = `mkdir|rmdir|touch|mkfifo|chmod|chown|chgrp|setfacl|setfattr|shred|dos2unix|unix2dos|${COMPRESSORS}`;

/** These change no file but those that `writtenBy` and `searchedBy` name. Any other program may change anything. */
const SELF_CONTAINED = `${ON_OPERANDS}|rm|unlink|cp|mv|ln|tee|truncate|dd|sed|awk|sort|uniq|shuf|find|tar|zip|unzip|
  export|unset|alias|unalias|set|printenv|env`;

/** What these do is not in files that a checkpoint holds. */
const OUT_OF_REACH: [on: string, why: string][] = [
  [
    `ssh|mosh|sftp|ssh-copy-id|kubectl|helm|aws|gcloud|az|gsutil|ansible|ansible-playbook, terraform apply|destroy,
      git push, npm|pnpm|yarn|cargo|poetry publish|unpublish, gem push|yank, twine upload`,
    'acts on another machine',
  ],
  ['kill|pkill|killall|renice|systemctl|service|launchctl|shutdown|reboot|tmux', 'acts on running programs'],
  ['psql|mysql|mariadb|redis-cli|mongosh|mongo|dropdb|createdb', 'acts on a database server'],
  [
    `docker|docker-compose|apt|dpkg|dnf|rpm|pacman|apk|zypper|brew|snap|flatpak|port|pipx|crontab|mount|umount|mkfs|
      useradd|userdel|usermod|passwd|sysctl|iptables|nft|ufw|ip`,
    'changes the system',
  ],
];

export const makesSiblings = (call: Call): boolean =>
  isOn(`${COMPRESSORS}|sed|perl|zip`, call) || (isOn('cp|mv|ln', call) && call.args.has('-b --backup -S --suffix'));

/** It acts on a link itself, not on what the link leads to. */
export const actsOnLinks = (call: Call): boolean => isOn('rm|unlink|rmdir|mv', call);

/** It leaves alone what is inside a folder that it is given. */
export const isShallow = (call: Call): boolean =>
  isOn('mkdir|rmdir|touch|rm|chmod|chown|chgrp|setfacl', call) && !call.args.has('-r -R --recursive');

export function whyOutOfReach(call: Call): string | undefined {
  const why = OUT_OF_REACH.find(([on]) => isOn(on, call))?.[1];
  return why && !onlyReads(call) ? `${call.program === 'git' ? 'git push' : call.program} ${why}` : undefined;
}

export function onlyReads(call: Call): boolean {
  if (asksForHelp(call)) return true;
  const rules = RULES.filter((rule) => fits(rule, call));
  return rules.length > 0 && rules.every(({ risk }) => risk === 'read');
}

export function isSelfContained(call: Call): boolean {
  const script = effectsOfScript(call);
  if (script && (script.unproven || script.runs.length + script.writes.length > 0 || call.args.has('-f --file'))) {
    return false;
  }
  const hasHiddenTargets =
    (isOn('tar', call) && call.args.has('-P --absolute-names --remove-files --to-command -g --listed-incremental')) ||
    (isOn('sed', call) && call.args.valuesOf('-i --in-place').some(({ text }) => /[*/]/.test(text))) ||
    (isOn('zip', call) && call.args.has('-m --move')) ||
    (isOn('rmdir', call) && call.args.has('-p --parents')) ||
    (isOn('find', call) && call.words.some(({ text }) => /^-(L|follow)$/.test(text)));
  return !hasHiddenTargets && (onlyReads(call) || isOn(SELF_CONTAINED, call));
}

/** The files and folders that it changes, or may change all of. A copy or move is looked at by `transfersOf`. */
export function writtenBy(call: Call): Word[] {
  const { args } = call;
  if (asksForHelp(call) || isOn('cp|mv|ln|install', call)) return [];
  if (isOn(ON_OPERANDS, call)) return onlyReads(call) ? [] : [...args.operands, ...args.valuesOf('-o')];
  if (isOn('zip', call)) return args.operands.slice(0, 1);
  if (isOn('tar', call))
    return args.has('-c --create -r --append -u --update --delete') ? args.valuesOf('-f --file') : [];
  if (isOn('unzip|rsync', call)) return [];
  return FILE_ROLES.flatMap(({ on, writes }) => (writes && isOn(on, call) ? writes(call) : []));
}

export function transfersOf(call: Call): { sources: Word[]; target: Word } | undefined {
  if (!isOn('cp|mv|ln|install', call)) return undefined;
  const { operands } = call.args;
  const target = call.args.valuesOf('-t --target-directory')[0];
  if (target || operands.length === 1) return { sources: operands, target: target ?? plainWord('.') };
  return { sources: operands.slice(0, -1), target: operands.at(-1) ?? plainWord('') };
}

/** The folders in which it changes files that the line does not name. */
export function searchedBy(call: Call): Word[] {
  const { args } = call;
  const orHere = (words: Word[]): Word[] => (words.length > 0 ? words : [plainWord('.')]);
  if (isOn('find', call)) return call.words.some(({ text }) => text === '-delete') ? startsOf(call.words) : [];
  if (onlyReads(call)) return [];
  if (isOn('tar', call)) return args.has('-x --extract --get') ? orHere(args.valuesOf('-C --directory')) : [];
  if (isOn('rsync', call)) return args.operands.slice(-1).filter(({ text }) => !text.includes(':'));
  return isOn('unzip', call) ? orHere(args.valuesOf('-d')) : [];
}

/** Where `find` starts, given its arguments. */
export function startsOf(words: Word[]): Word[] {
  const rest = words.filter(({ text }) => !/^-[HLPEXdsx]$/.test(text));
  const end = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  return end === 0 || rest.length === 0 ? [plainWord('.')] : rest.slice(0, end < 0 ? undefined : end);
}
