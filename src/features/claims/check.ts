import type { CheckedReply, Objection } from '../../agent/feature-parts.js';
import type { HistoryEntry } from '../../core/messages.js';
import { soleShellBlock } from '../../stream/shell-block.js';
import { pointsHere, wishIn } from '../../text/wish.js';
import { untrueChange } from './changes.js';
import { Evidence } from './evidence.js';
import { unfoundedFigures } from './figures.js';
import type { Ledger } from './ledger.js';
import { sentencesOf } from './sentences.js';

/** An answer that reports something is shorter, and the check must never be a wait. */
const MAX_SENTENCES = 100;
const MAX_NAMED = 5;
const CANNOT_ACT =
  /\bI(?: (?:do not|don['’]t) have (?:the ability|(?:direct )?access)|(?: cannot| can['’]t|(?: am|['’]m) (?:unable|not able) to) (?:directly )?(?:access|modify|edit|change|run|execute|read|open|see|create|delete))\b/;
const ONLY_ECHO = /^(?:echo|printf) [^$`|<>;&*{\n]*$/;
/** A question that no list of names answers. */
const NEEDS_SEARCH =
  /\b(?:which|what|where)\b.{0,80}\b(?:mention|contain|defin|declar|import|call|referenc|largest|biggest|smallest|newest|oldest)/i;
const NAMES_FILE = /\w\.[a-z]{1,4}\b/;
/** A file's text or a command's output, in a message of the user's. */
const SHOWS_TEXT = /^(?:```|<\w+.*>$)/m;
const CORRECTION = '[panemate: ';

/** The first thing in a reply that the host knows to be untrue, or that has no source. */
export function checkReply(
  { text, isAnswer }: CheckedReply,
  { request, deeds }: Pick<Ledger, 'request' | 'deeds'>,
  history: readonly HistoryEntry[],
): Objection | undefined {
  const wish = wishIn(request);
  if (deeds.length === 0 && (wish === 'explanation' || wish === 'method')) return undefined;
  const sentences = sentencesOf(
    text,
    (block) => soleShellBlock(block) !== undefined && !/^\w+[ :\t]+[\d.]+$/m.test(block),
  ).slice(0, MAX_SENTENCES);
  const earlier = history.slice(
    0,
    Math.max(
      0,
      history.findLastIndex((entry) => entry.request !== undefined),
    ),
  );
  const hasPast = earlier.some(({ message, goal }) => message.role === 'tool' || goal !== undefined);

  const lack = sentences.map((sentence) => untrueChange(sentence, { request, deeds, hasPast })).find(Boolean);
  if (lack) {
    return {
      forUser: `Not so: ${lack}${isAnswer ? '' : ' yet'}.`,
      forModel: `Not so: ${lack}. Give the command that does it.`,
    };
  }
  if (!isAnswer) return undefined;
  if (deeds.length === 0 && wish === 'job' && CANNOT_ACT.test(text)) {
    return { forModel: 'You can: your command is run on this machine. Give the command.' };
  }
  const isBlind =
    deeds.length === 0 &&
    !hasPast &&
    !history.some(({ message }) => SHOWS_TEXT.test(message.content) && message.role === 'user');
  if (isBlind && wish === 'job' && NEEDS_SEARCH.test(request) && NAMES_FILE.test(text) && !text.includes('```')) {
    return {
      forUser: 'Unverified: the model has not looked in any file.',
      forModel: 'You have not looked. Give a command that finds out.',
    };
  }
  if (!/\d/.test(text)) return undefined;

  const evidence = new Evidence(sourcesIn(history));
  const figures = unfoundedFigures(sentences, evidence, deeds.length > 0 || pointsHere(request));
  if (figures.length === 0) return undefined;
  const named = new Intl.ListFormat('en').format(figures.slice(0, MAX_NAMED));
  const [verb, pronoun] = figures.length === 1 ? ['is', 'it'] : ['are', 'them'];
  return {
    forUser: `Unverified: ${named} ${verb} in no output, file or question. The model may have made ${pronoun} up.`,
    forModel: `${named} ${verb} in no output. Give a command that prints the answer.`,
  };
}

/** A model's own words are no source, and neither is a correction that quotes them, or a command that only echoes them. */
function sourcesIn(history: readonly HistoryEntry[]): string[] {
  const echoes = new Set<string>();
  return history.flatMap(({ message }) => {
    if (message.role === 'tool') return echoes.has(message.callId) ? [] : message.content;
    if (message.role === 'user') return message.content.startsWith(CORRECTION) ? [] : message.content;
    for (const { id, args } of message.calls) if (ONLY_ECHO.test(`${args.command}`)) echoes.add(id);
    return message.calls.flatMap(({ id, args }) => (echoes.has(id) ? [] : `$ ${JSON.stringify(args)}`));
  });
}
