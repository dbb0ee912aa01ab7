import type { Call } from './call.js';
import { isOn } from './rule.js';
import type { Shown } from './visibility.js';

/** Commands that name no file, but show what the user has done or keeps outside the project. `on` is as in a rule. */
interface Source extends Shown {
  on: string;
  when?: (call: Call) => boolean;
}

const outside = (on: string, what: string, when?: Source['when']): Source => ({
  on,
  when,
  hidden: 'outside',
  reason: `shows ${what}, from outside the project`,
});

const LOG_FACTS = '--disk-usage --list-boots --version --help';

const SOURCES: Source[] = [
  {
    on: 'history|fc, atuin search|history, mcfly search|dump',
    hidden: 'history',
    reason: "shows the shell's history, private commands included",
  },
  {
    on: 'tmux capture-pane|capturep|show-buffer|showb|list-buffers|lsb',
    hidden: 'history',
    reason: 'shows what a pane has shown, private commands included',
  },
  outside('journalctl|dmesg|coredumpctl, log show|stream', "this machine's logs", ({ args }) => !args.has(LOG_FACTS)),
  outside('docker logs|events, docker container|service logs', "a container's log"),
  outside('docker compose logs', "a container's log", ({ args }) => args.has('-p --project-name --project-directory')),
  outside('docker history, docker image history', 'the commands that built an image'),
  outside('crontab|atq', 'scheduled jobs'),
  outside(
    'systemctl cat|show',
    "a service's settings",
    ({ words }) => !asksForOneProperty(words.map(({ text }) => text)),
  ),
  outside('last|lastlog|lslogins', 'who logged in, and when'),
  outside('mdfind', 'the names of files'),
  outside('lsof $', 'the names of open files', ({ args }) => !args.has('-i -t -p -U')),
  outside('defaults read', 'your preferences'),
  outside('alias $', 'your aliases'),
  outside('git config', 'your own git settings', ({ args, operands }) => {
    return (args.has('-l --list --get-regexp') || operands[1] === 'list') && !args.has('--local --name-only -f --file');
  }),
];

function asksForOneProperty(words: string[]): boolean {
  return words.some((text) => /^(-[pP]|--property)/.test(text)) && !words.some((text) => /Environment|Exec/.test(text));
}

/** The state of the machine itself, as `df`, `ps` and `uname` show it, is open. */
export function privateStateShown(call: Call): Shown[] {
  return SOURCES.filter(({ on, when }) => isOn(on, call) && (when?.(call) ?? true));
}
