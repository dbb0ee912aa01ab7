import type { CommandRecord } from '../../core/shell.js';
import { isResult } from '../../terminal/output/condense/output-kinds.js';
import type { TurnScope } from '../scope.js';
import { fence, oneLine } from '../wording/request.js';

/** Words of any question about output, which pick out no line. */
const COMMON = new Set(
  'about above after again all and any are been before but can could did does error errors explain fail failed file files fix for from give has have here how into its just last line lines list log logs many mean more most much not one output please say says show should summarise summarize tell than that the them then there these they this those was went were what when where which who why will with would wrong you your'.split(
    ' ',
  ),
);
const MAX_WORDS = 8;
/** A word that stands on more lines than this picks out none. */
const MOST_HITS = 12;
const ABOUT_OUTPUT =
  /\b(?:th(?:at|is|e) (?:\w+ )?(?:output|list(?:ing)?|table|diff)|(?:of|among) (?:these|those|them)|(?:summari[sz]e|review|explain) (?:it|that|this))\b/i;

/** The words of a request that may pick out lines. */
export function keywordsOf(request: string): string[] {
  const words =
    request
      .slice(0, 500)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}_./:-]+[\p{L}\p{N}]/gu) ?? [];
  return [...new Set(words)].filter((word) => !COMMON.has(word)).slice(0, MAX_WORDS);
}

/**
 * What the request asks about in outputs that were cut before it was known. `told` is what the model has of them. A
 * warm-up has read that already, so this follows it.
 */
export function askedAbout(
  request: string,
  records: readonly CommandRecord[],
  told: string,
  { thread, vault }: TurnScope,
): string[] {
  const { budget, outputCache } = thread;
  const words = keywordsOf(request);
  const isNamed = ({ command }: CommandRecord): boolean => {
    const program = /^(?:sudo )?([\w.-]+)/.exec(command)?.[1] ?? '';
    return request.split(/[^\w.-]+/).includes(program) && /\b(?:output|sa(?:y|id)|show|print)/i.test(request);
  };
  const cut = records.filter(({ output }) => !told.includes(output.trim()));
  const last = ABOUT_OUTPUT.test(request) ? cut.find((record) => record === records.at(-1)) : undefined;
  const meant = cut.findLast(isNamed) ?? last;
  if (meant && (!meant.exitCode || isResult(meant.output))) {
    const more = outputCache.fit(meant.output, budget.patientBytes, { cwd: meant.cwd, about: words });
    return [fence('terminal', `$ ${oneLine(meant.command)}\n${more}`)];
  }
  for (const { command, output } of cut.toReversed()) {
    const lines = output.split('\n');
    const lowered = lines.map((line) => line.toLowerCase());
    const hits = words
      .map((word) => lines.filter((_, index) => lowered[index]?.includes(word)))
      .filter((found) => found.length <= MOST_HITS && !found.some((line) => told.includes(line.trim())));
    const found = lines.filter((line) => hits.some((hit) => hit.includes(line))).join('\n');
    if (!found) continue;
    vault.learn(output, found);
    return [
      fence('terminal', `More from \`${oneLine(command)}\`:\n${outputCache.clip(found, budget.terminalBytes / 2)}`),
    ];
  }
  return [];
}
