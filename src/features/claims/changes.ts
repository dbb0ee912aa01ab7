import type { Deed } from './ledger.js';
import type { Sentence } from './sentences.js';

const DONE =
  '(?:changed|modified|edited|updated|fixed|corrected|replaced|adjusted|set|added|appended|inserted|applied|implemented|refactored|' +
  'created|made|written|wrote|rewritten|rewrote|saved|generated|deleted|removed|cleared|cleaned|renamed|moved|copied|' +
  'committed|staged|pushed|merged|reverted|restored|switched|(?:un)?installed|upgraded|compressed|archived|g?zipped|packed|extracted|' +
  'bumped|increased|decreased|raised|lowered|(?:down|up)loaded|cloned|tagged|stashed|configured|initiali[sz]ed|(?:en|de)crypted|' +
  'backed up|formatted|converted|killed|stopped|(?:re)?started|enabled|disabled)';
const BETWEEN = '(?: (?:now|just|already|also|all|successfully|gone ahead and|went ahead and)){0,3}';

const BY_ME = new RegExp(
  String.raw`\b(?:I|we)(?:'ve| have)?${BETWEEN} ${DONE}\b(?! (?:no|nothing|an? (?:mistake|error|typo|note)|sure|that up|it up)\b)`,
  'i',
);
const RAN = /\bI(?:'ve| have)?(?: just| already)? (?:ran|run(?<=(?:ve|just|already) run)|executed)\b/;
const ONLY_DONE = /^(?:all )?(?:done|set)[.!]$/i;
const BY_NOBODY = [
  /\b(?:is|are) (?:now |all )?gone\b|\S\.\w+ now (?:contains|has|includes|uses)\b/i,
  new RegExp(String.raw`(?:\b(?:has|have)|'s)${BETWEEN} been${BETWEEN} ${DONE}\b`, 'i'),
  new RegExp(String.raw`\b(?:is|are) now${BETWEEN} ${DONE}\b|\bsuccessfully ${DONE}\b|\b${DONE} successfully\b`, 'i'),
  /\b(?:is|are) (?:now (?:set to )?[\d`]|now in |(?:backed up|committed|pushed)\b)/i,
  new RegExp(String.raw`\b(?:was|were) ${DONE}\b(?! (?:on|at|by|in \d|\d|yesterday|today|last)\b)`, 'i'),
  new RegExp(String.raw`^(?:done\W+)?(?!set\b)${DONE}(?: (?:the|it|to|an?|all|your|\S+\.\w+)\b|[.!]?$)`, 'i'),
  /\b(?:commit|push|merge|edit|change|update|fix|install(?:ation)?|deletion)s? (?:(?:was|is|were) )?(?:successful|complete|done|applied|saved)\b/i,
];
/** In the words before it, these make it a denial, a condition or a guess. */
const NOT_STATED =
  /\b(?:no|not|none|nothing|never|if|once|after|when|until|unless|whether|before|because|since|that|which|ensure|(?:make|be) sure|verify|check|may|might|would|should|could|will|seems?|appears?|looks|probably|likely|either)\b|n't\b/i;
const ASKS_FOR_CHANGE =
  /(?:^|[.,;:!?]\s|\b(?:and|then|please|now|just|you|to)\s)(?:change|modify|edit|update|fix|correct|replace|set|add|append|insert|apply|implement|refactor|create|make|write|rewrite|save|put|generate|delete|remove|drop|clear|clean|rename|move|copy|back|commit|stage|push|merge|revert|restore|switch|(?:un)?install|upgrade|bump|compress|archive|g?zip|pack|extract|kill|stop|(?:re)?start|enable|disable|turn|sort|format|convert|tidy|raise|lower|increase|decrease|(?:down|up)load|get rid|get (?!me)\w+ to|use(?!.* to (?:show|list|see|find)\b))\b|(?<!\b(?:what|which|how)\b.*)\bshould (?:be|say|use)\b/i;
/** These ask for whatever was spoken of, which may be only a look. */
const ASKS_TO_ACT =
  /(?:^|[.,;:!?]\s|\b(?:and|then|please|now|just|you|to)\s)(?:do(?! (?:I|you|we|check)\b)|go(?! through)|try|yes)\b/i;
/** Such a text tells of changes, and is no claim. */
const ASKS_FOR_TEXT =
  /\b(?:write|make|create|generate)\b(?: \S+){0,3} (?:message|summary|description|notes|entry|regex|query|one-liner|example|poem)\b|^convert \d+ /i;
/** What a reply may truly say of a text that it holds itself. */
const COMPOSED =
  /\b(?:written|wrote|made|created|generated|converted)\b(?!.*(?:\b(?:file|commit(?! message))\b|\w\.[a-z]+\b))/i;
/** To mend a command that only reads, or to rework what it prints, changes no file. */
const ABOUT_THE_COMMAND =
  /\b(?:command|flags?|options?|quot(?:es|ing)|(?:file ?)?name|spelling|typo(?! in \S+\.\w)|list|output|shown|displayed|printed|above)\b/i;

/** Deeds that no other change can stand in for: the word in a claim, and what a command or its output then shows. */
const PARTICULAR = [
  {
    claim: /\bcommit(?:ted\b|s? (?:\w+ )?(?:success|complete|done))/i,
    sign: /commit|^\[\S+ .*[\da-f]{7}\]/im,
    lack: 'no commit was made',
  },
  { claim: /\bpush(?:ed\b|\s(?:\w+ )?success)/i, sign: /push|^To \S+$/im, lack: 'nothing was pushed' },
  { claim: /\b(?:deleted|removed)\b/i, sign: /^(?!(?:mkdir|touch|cp|chmod) [^;&|\n]*\n)/, lack: 'nothing was deleted' },
  {
    claim: /\binstalled\b/i,
    sign: /^(?!(?:mkdir|touch|(?:sudo )?(?:apt|apt-get|brew) update)\b[^;&|\n]*\n)/,
    lack: 'nothing was installed',
  },
  {
    claim: /\b(?:compressed|g?zipped)\b/i,
    sign: /zip|tar\b|gz|xz|zst|bz2|7z|lz4|compress|\.sh\b|make|npm/i,
    lack: 'nothing was compressed',
  },
];
const PASSES =
  /\b(?:tests?|build|checks?)(?: (?:now|all|are|is|has|have)){0,2} (?:pass(?:es|ed|ing)?|succeed(?:s|ed)|successful)\b|\b(?:ran|executed|completed) successfully\b/i;
const TESTS = /test|spec|check|pass|\bok\b|\b(?:make|tox|ci|run|python\d?|node|bash)\b|\.\//i;

export interface Doings {
  request: string;
  deeds: readonly Deed[];
  /** Something was called for an earlier request, which the reply may speak of. */
  hasPast: boolean;
}

/** What did not happen, if the sentence says that it did. */
export function untrueChange({ text, leadIn }: Sentence, { request, deeds, hasPast }: Doings): string | undefined {
  if (text.endsWith('?') || /\b(?:will|would|should|could|can)\b/i.test(leadIn)) return undefined;
  const words = text.replace(/"[^"]*"/g, '""');
  const states = (pattern: RegExp): boolean => {
    const index = words.search(pattern);
    // "No problem, I fixed it" states it all the same.
    const isOwnClause = pattern === BY_ME && /(?:,|\band|\bso) $/.test(words.slice(0, index)) && !/^if\b/i.test(words);
    return index >= 0 && (isOwnClause || !NOT_STATED.test(words.slice(0, index)));
  };
  const last = deeds.at(-1);
  if (last?.command && !last.hasWorked && states(PASSES) && !/\d|\b(?:but|some|other|fail\w*)\b/i.test(words)) {
    return 'the last command failed';
  }
  if (!last && !hasPast && (states(RAN) || (/^(?:please )?(?:re)?run\b/i.test(request) && states(PASSES))))
    return 'nothing has been run';
  const hasTested = deeds.some(({ command = '', output }) => TESTS.test(`${command}\n${output}`));
  if (last?.mayHaveChanged && !hasTested && states(/\btests?\b(?: (?:now|all|are)){0,2} pass/i))
    return 'no test has been run';
  const isChangeAsked = ASKS_FOR_CHANGE.test(request);
  const isAsked = (isChangeAsked || ASKS_TO_ACT.test(request)) && !ASKS_FOR_TEXT.test(request);
  const isDone = ONLY_DONE.test(words) && (isChangeAsked || !last?.hasWorked);
  if (hasPast && (!isAsked || /\b(?:already|earlier|previous(?:ly)?|before)\b/i.test(words))) return undefined;
  if (!states(BY_ME) && !(isAsked && (isDone || BY_NOBODY.some(states)))) return undefined;
  if (ASKS_FOR_TEXT.test(request) && COMPOSED.test(words)) return undefined;
  const changes = deeds.filter(({ mayHaveChanged }) => mayHaveChanged);
  if (changes.length === 0)
    return last?.hasWorked && ABOUT_THE_COMMAND.test(words) ? undefined : 'nothing has been changed';
  const isShown = (sign: RegExp): boolean => changes.some(({ command, output }) => sign.test(`${command}\n${output}`));
  return PARTICULAR.find(({ claim, sign }) => states(claim) && !isShown(sign))?.lack;
}
