import { currentEnvironment } from '../../config/environment.js';
import { mayConvert } from '../../convert/cue.js';
import { Failure } from '../../core/failure.js';
import { askForCommand } from '../../one-command/ask-for-command.js';
import { briefingFor, commandMeantBy } from '../../one-command/briefing.js';
import { type Caller, readCaller } from '../../terminal/caller.js';
import type { CallerFlags } from '../caller/flags.js';
import { untilStopped } from '../caller/interruption.js';
import { LoneRequest } from '../caller/lone-request.js';
import { EXIT } from '../exit-status.js';

const MAX_REQUEST_BYTES = 4000;

export function cmd(words: string[], flags: CallerFlags & { explain?: boolean }): Promise<number> {
  const caller = readCaller(flags.from, currentEnvironment());
  const { facts, line = words.join(' ') } = caller;
  const text = line.trim();
  if (!text) {
    const example = flags.explain ? "--explain -- 'ls -la'" : '"list the largest files"';
    throw new Failure('usage', `The request is empty. Give one, as in: panemate cmd ${example}`);
  }
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_REQUEST_BYTES) {
    const limit = `The request has ${bytes} bytes, and the limit is ${MAX_REQUEST_BYTES}.`;
    throw new Failure('usage', `${limit} Shorten it, or pipe it to \`panemate ask\`.`);
  }
  const request = new LoneRequest(flags, facts);
  return untilStopped(flags.from !== undefined, (signal) =>
    (flags.explain ? explain : suggest)(text, caller, request, signal),
  );
}

async function suggest(wish: string, caller: Caller, request: LoneRequest, signal: AbortSignal): Promise<number> {
  const { facts, seen } = caller;
  // It is read off the screen, so before any spinner is drawn.
  const last = await commandMeantBy(wish, caller);
  const conversion =
    !last && mayConvert(wish) && (await import('../../convert/proposal.js')).conversionFor(wish, facts);
  const { answer, hint } = conversion || {};
  if (answer && 'lack' in answer) throw new Failure('failed', answer.lack);
  const suggestion =
    answer && !seen?.includes(answer.command)
      ? { command: answer.command, mends: [], warnings: answer.notes }
      : await request.ask(signal, async (asking) => {
          const { prompt, hints } = await briefingFor(wish, last, asking, () => request.vault());
          return askForCommand({ prompt: hint ? `${hint}\n${prompt}` : prompt, hints, wish, seen }, asking);
        });
  const command = await request.restored(suggestion.command);
  const { risk, reasons } = await (await import('../../command/risk/rate.js')).rateCommand(command, facts, {
    lists: request.settings.targets,
  });
  const mended = suggestion.mends.length > 0 ? [`Mended: ${suggestion.mends.join('; ')}.`] : [];
  const overwrites =
    risk === 'read'
      ? []
      : ((await import('../../command/effects/overwrites.js')).overwriteWarning(command, facts) ?? []);
  for (const message of [...mended, ...suggestion.warnings].concat(overwrites))
    await request.print({ type: 'notice', message });
  if (risk === 'danger') await request.print({ type: 'error', message: `danger: ${reasons.join(' · ')}` });
  process.stdout.write(`${command}\n`);
  return EXIT.done;
}

/** The rating comes first: it needs no model, and is surer than one. */
async function explain(line: string, { facts }: Caller, request: LoneRequest, signal: AbortSignal): Promise<number> {
  const [{ rateCommand }, { explainLine }] = await Promise.all([
    import('../../command/risk/rate.js'),
    import('../../one-command/explain.js'),
  ]);
  const { risk, reasons } = await rateCommand(line, facts, { lists: request.settings.targets });
  await request.print({ type: risk === 'danger' ? 'error' : 'notice', message: `${risk}: ${reasons.join(' · ')}` });
  const isWhole = await request.ask(signal, (asking) => explainLine(line, asking), true);
  if (!isWhole) await request.print({ type: 'notice', message: 'The explanation was cut off at its length limit.' });
  return EXIT.done;
}
