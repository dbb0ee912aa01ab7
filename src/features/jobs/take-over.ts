// Wording that no cue knows reaches the ordinary loop. What the model then tries shows the kind of job after all.
import { resolve } from 'node:path';
import type { FirstTry, Job } from '../../agent/job.js';
import { parseCommandLine } from '../../command/syntax/parse.js';
import { statsAt } from '../../system/names.js';
import { wishIn } from '../../text/wish.js';
import { jobOf, workFor, workspaceFor } from './choose.js';
import { isChange, isOrder, unquoted } from './clauses.js';
import { commit } from './commit/commit.js';
import { wantsNoFix } from './cues.js';
import { answerFromData, DATA } from './data/data.js';
import { edit, givesValue } from './edit/edit.js';
import { fix } from './fix.js';
import { planOfAnyLength } from './plan/plan.js';
import type { Asked, Kind } from './situation.js';

/** Words are the right answer to these. */
const WANTS_WORDS =
  /\b(?:summar\w+|describe|review|read|look|check|compare|translate|suggest\w*|advi[cs]e|recommend|think|ideas?|tips?|draft|remember|plan|options|thanks?$)\b|^(?!(?:can|could|would|will) ).*\?$/;
const ADVISES = /\b(?:consider|you(?:['’]ll)? (?:need|should|must|have to|can)|should be|needs? to be|to fix)\b|```/;
/** Advice on anything else, such as how to word a mail, is the answer. */
const ABOUT_FILES = /\w\.[a-z]|\w\/|\b(?:folder|dir\w*|files|here|branch)\b/;
const INVENTED = /No such file|not found|not installed|is a placeholder/;
const HAS_NO_DATA = /\b(?:can(?:not|['’]t)|do(?: not|n['’]t) have|access to|(?:please|could you) provide)\b/i;
const OF_A_COMMIT = /^git (?:add|commit|status|diff|push)\b/;
const ASKS_FOR_OTHER_GIT =
  /\b(?:stag\w+|add|track\w*|index|resolv\w+|push\w*|upload|remote|origin|github|gitlab|tag|ready|prepare|next)\b/;
const READS_TEXT = /^(?:cat|[gm]?awk|e?grep|cut|sort|jq|wc)$/;
const EDITS_TEXT = /^(?:sudo )?(?:nano|vim?|code|g?sed|perl) |>>/;
const OPENS_EDITOR = /\b(?:open|nano|vim?|code|editor)\b/;

export async function takeOver(asked: Asked, first: FirstTry): Promise<Job | undefined> {
  const { request, scope } = asked;
  const kinds = scope.permissions.mode === 'plan' ? [] : kindsShownBy(first, asked);
  const workspace = kinds[0] && (await workspaceFor(asked));
  const work = workspace && (await workFor({ request, kinds }, { ...asked, isImplied: true }, workspace));
  if (!work) return undefined;
  const lead: typeof work.lead = (leader) => {
    leader.tell(request, work);
    return work.lead(leader);
  };
  return jobOf({ lead }, [], asked, workspace);
}

function kindsShownBy({ text, commands, state }: FirstTry, { request, place, scope }: Asked): Kind[] {
  const words = unquoted(request).toLowerCase().trim();
  const line = commands.join('\n');
  const parsed = parseCommandLine(line).commands;
  const isWish = wishIn(request) === 'job' && !wantsNoFix(request) && !WANTS_WORDS.test(words);
  const sentences = text.split(/(?<=[.!:])\s+/);
  const onlyTalks =
    state === 'disputed' || (state === 'answered' && (ADVISES.test(text.toLowerCase()) || sentences.some(isOrder)));
  const told = scope.thread.history.findLast((entry) => entry.request)?.message.content ?? '';
  const news = scope.thread.failures.open.find(({ command }) => told.includes(`$ ${command}\n`));

  // The message would be a guess, since the model has not seen the diff.
  const steps = parsed.map(({ name, args }) => `${name?.text} ${args[0]?.text}`);
  const commits = /git (?:add|commit)/.test(line) && steps.every((step) => OF_A_COMMIT.test(step));
  const [reader] = parsed;
  const guessesAtData =
    READS_TEXT.test(reader?.program ?? '') &&
    !reader?.args.some(
      ({ text }) => !DATA.test(text) && /^[\w/]/.test(text) && statsAt(resolve(place.cwd ?? '', text)),
    );
  const editsByHand = EDITS_TEXT.test(line) && !OPENS_EDITOR.test(words);
  const result = state === 'failed' ? (scope.thread.history.at(-1)?.message.content ?? '') : '';
  // A program that the user named was meant, and its failure is news.
  const isInvented = INVENTED.test(result) && !words.split(/\W+/).includes(reader?.program ?? '');
  const hasMissed = isInvented || state === 'disputed';
  const tellsOfEdit = state === 'disputed' || sentences.some(isChange) || /should be|```/.test(text);
  const shown: [Kind, unknown][] = [
    [commit, state === 'proposed' && commits && !ASKS_FOR_OTHER_GIT.test(words)],
    [fix, isWish && news && (onlyTalks || editsByHand || (state === 'failed' && line.includes(news.command)))],
    [
      answerFromData,
      state === 'proposed' ? guessesAtData : hasMissed || (state === 'answered' && HAS_NO_DATA.test(text)),
    ],
    [edit, isWish && (editsByHand || (onlyTalks && tellsOfEdit) || ((isInvented || onlyTalks) && givesValue(request)))],
    [planOfAnyLength, isWish && onlyTalks && !news && ABOUT_FILES.test(words)],
  ];
  return shown.flatMap(([kind, isShown]) => (isShown ? [kind] : []));
}
