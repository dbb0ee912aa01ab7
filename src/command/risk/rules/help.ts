import { namesIn } from '../../syntax/flags.js';
import type { Call } from '../call.js';
import { rulesFor } from '../rule.js';
import { RULES } from './all.js';

/** Programs for which these words, as the only argument, do nothing but print. */
const SHORT_FORMS = new Map([
  ['-v', 'node npm pnpm yarn bun ruby perl php gcc g++ clang make docker nginx terraform composer lua redis-cli tsc'],
  ['-V', 'python pip cargo rustc ssh tmux psql mysql nginx curl wget'],
  ['-version', 'java javac ffmpeg ffprobe xcodebuild'],
  ['version', 'go git docker helm terraform openssl gcloud az gh'],
]);

/** Programs whose subcommands all take `--help`. */
const WITH_SUBCOMMANDS = 'git docker kubectl helm gh terraform systemctl pip apt brew';

export function asksForHelp({ program, words, command }: Call): boolean {
  const texts = words.map((word) => word.value ?? '');
  const last = texts.at(-1) ?? '';
  if (command.wraps) return false;
  if (texts.length === 2 && last === '--help')
    return namesIn(WITH_SUBCOMMANDS).includes(program) && /^[a-z]/.test(texts[0] ?? '');
  if (texts.length !== 1) return false;
  if (last !== '--help' && last !== '--version') return namesIn(SHORT_FORMS.get(last)).includes(program);
  // An unknown program may ignore the flag and do its work.
  return rulesFor(RULES, program).some((rule) => rule.risk !== 'danger');
}
