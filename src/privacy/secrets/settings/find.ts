import type { SecretMatch } from '../finding.js';
import { fitsSecrecy } from '../values.js';
import { isSecret } from './judge.js';
import { readDefault, readValue, type Value } from './read-value.js';
import { matchAt, nextSetting, type Setting } from './setting.js';

/** A plan shows a change as `old -> new`. */
const ARROW = / {1,4}(?:->|=>|→) {1,4}/y;
const LONGEST_REREAD = 512;

/** The values that follow a telling name on its line. */
export function findSettings(text: string): SecretMatch[] {
  const findings: SecretMatch[] = [];
  for (let setting = nextSetting(text, 0); setting; ) {
    const values = valuesOf(setting, text);
    const secrets = secretsAmong(values, setting, text);
    findings.push(...secrets);
    const end = values.at(-1)?.next ?? 0;
    // A harmless value may hold a secret, as in `--set-key=db.password=...`. Long ones are skipped to stay linear.
    const isSettled = secrets.length > 0 || end - setting.start > LONGEST_REREAD;
    setting = nextSetting(text, isSettled ? end : setting.start + setting.name.length);
  }
  return findings;
}

function valuesOf(setting: Setting, text: string): Value[] {
  const first = readValue(setting, text, setting.valueStart);
  const arrow = matchAt(ARROW, text, first.next);
  return arrow ? [first, readValue(setting, text, first.next + arrow[0].length)] : [first];
}

function secretsAmong(values: Value[], setting: Setting, text: string): SecretMatch[] {
  const secrets = values.filter(({ value, isQuoted, next }) =>
    isSecret({ ...setting, value, isQuoted, after: text.slice(next, next + 40) }),
  );
  const fallback = secrets.length === 0 && readDefault(text, setting.valueStart);
  return fallback && fitsSecrecy(fallback.value, setting.secrecy) ? [fallback] : secrets;
}
