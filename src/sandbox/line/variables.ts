import { isSecretName } from '../../command/risk/credentials.js';
import type { ShellFacts } from '../../core/shell.js';
import { findSecrets } from '../../privacy/secrets/recognise.js';
import { commandEnvironment } from '../../terminal/subprocess/command-shell.js';
import { HIDDEN_VALUE } from '../skip.js';

/** A shell looks at OLDPWD as it starts, which would take a second try. */
const DROPPED = /^(PANEMATE_|__panemate|(TMUX|TMUX_PANE|OLDPWD)$)/;
/** Paths, numbers and short words, which need no closer look. */
const PLAIN_VALUE = /^([\w.,:+ -]{0,16}|[/:.][\w./:+ -]*)$/;
const NEVER_SECRET = /^(LS_COLORS|LESS_TERMCAP_\w+|PS\d|PROMPT\w*)$/;

/** What programs do on the side. A look for updates would count as a need of the network. */
const NO_CHORES = {
  // git would refresh its index for files that only seem new.
  GIT_OPTIONAL_LOCKS: '0',
  NODE_DISABLE_COMPILE_CACHE: '1',
  NO_UPDATE_NOTIFIER: '1',
  npm_config_update_notifier: 'false',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  CHECKPOINT_DISABLE: '1',
  DO_NOT_TRACK: '1',
};

export function isSecretVariable(name: string, value: string): boolean {
  if (isSecretName(name)) return value !== '';
  return !PLAIN_VALUE.test(value) && !NEVER_SECRET.test(name) && findSecrets(`${name}=${value}`).length > 0;
}

export function variablesFor({ environment, cdPath }: ShellFacts): Record<string, string> {
  const kept = Object.entries(commandEnvironment(environment))
    .filter(([name]) => !DROPPED.test(name))
    .map(([name, value]) => [name, isSecretVariable(name, value) ? HIDDEN_VALUE : value]);
  const cdSearch = cdPath?.length ? { CDPATH: cdPath.join(':') } : {};
  return inEnglish({ ...Object.fromEntries(kept), ...cdSearch, ...NO_CHORES });
}

/** Errors are told apart by their English words. The rest of the locale, such as its order of sorting, stays. */
function inEnglish({ LC_ALL, LANGUAGE: _, ...rest }: Record<string, string>): Record<string, string> {
  const kept = Object.entries(rest).filter(([name]) => !(LC_ALL && name.startsWith('LC_')));
  return { ...Object.fromEntries(kept), ...(LC_ALL && { LANG: LC_ALL }), LC_MESSAGES: 'C' };
}
