import { isSecretName } from '../../command/risk/credentials.js';
import type { Environment } from '../../core/shell.js';
import { findSecrets } from '../../privacy/secrets/recognise.js';
import { commandEnvironment } from '../../terminal/subprocess/command-shell.js';
import { PROBES } from '../attempt.js';

/** Stands for a secret, so that a script takes the same turns, and so that its use can be seen. */
export const HIDDEN_VALUE = 'panemate-hidden-value';

const OWN = /^(PANEMATE_|__panemate|TMUX(_PANE)?$)/;
/** Paths, numbers and short words, which need no closer look. */
const PLAIN_VALUE = /^([\w.,:+ -]{0,16}|[/:.][\w./:+ -]*)$/;
const NEVER_SECRET = /^(LS_COLORS|LESS_TERMCAP_\w+|PS\d|PROMPT\w*)$/;

export function isSecretVariable(name: string, value: string): boolean {
  if (isSecretName(name)) return value !== '';
  return !PLAIN_VALUE.test(value) && !NEVER_SECRET.test(name) && findSecrets(`${name}=${value}`).length > 0;
}

export function variablesFor(environment: Environment): Record<string, string> {
  const kept = Object.entries(commandEnvironment(environment))
    .filter(([name]) => !OWN.test(name))
    .map(([name, value]) => [name, isSecretVariable(name, value) ? HIDDEN_VALUE : value]);
  const editors = ['EDITOR', 'VISUAL', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR'].map((name) => [name, PROBES.editor]);
  return inEnglish(Object.fromEntries([...kept, ...editors]));
}

/** Errors are told apart by their English words. The rest of the locale, such as its order of sorting, stays. */
function inEnglish({ LC_ALL, LANGUAGE: _, ...rest }: Record<string, string>): Record<string, string> {
  const kept = Object.entries(rest).filter(([name]) => !(LC_ALL && name.startsWith('LC_')));
  return { ...Object.fromEntries(kept), ...(LC_ALL && { LANG: LC_ALL }), LC_MESSAGES: 'C' };
}
