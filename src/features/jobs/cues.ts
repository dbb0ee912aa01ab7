// How each kind of job is worded. Every request to a small model passes here, and only one with a cue loads the jobs.
// Patterns see lower case: with `i` they take far longer to compile.
import { mayName } from '../../facts/cues.js';
import { clausesOf, isChange, unquoted, verbOf } from './clauses.js';

/** A longer request says more than a job would heed. */
const MAX_REQUEST = 500;

const FIXES =
  /(?:^|[,.;:?!] |\b(?:and|then|please|pls|you|we|to|just|now|me|help|go|let'?s) )(?:fix|repair|mend|debug|solve|resolve|correct)\b|\bneeds fixing\b|\bsort\b.{0,20}\bout\b|\b(?:make|get)\b.{0,40}\b(?:pass(?:ing)?|work(?:ing)?|compil(?:e|ing)|build(?:ing)?|green|run(?:ning)?)(?: again)?(?:,? please)?\W*$/;
const COMMITS =
  /^(?:git )?commit\b(?! (?:messages?|msg|history|log|hash|id|count|hooks?|[\da-f]{7,40})\b(?!:| "))|^(?:make|create|write|do|add) (?:me )?(?:an?|one|the (?=first|initial)) ?(?:\w+ ){0,2}commit\b(?! (?:message|msg|hook|template))|^(?:save|record|snapshot|check in)\b.{0,40}\b(?:(?:in|to|into|with) git|as a commit)\b|^check (?:\w+ ){0,2}in$/;
const COMPUTES =
  /\b(?:how (?:many|much|often)|counts?|tally|number of|totals?|sum|add up|average|avg|mean|median|(?:max|min)(?:imum)?|most|least|fewest|top|rank|(?!requ|manif|sugg|pyt|inter|dig|ing)\w{3,}est|per|each|distinct|unique|percent\w*|share|breakdown)\b/;
const FOLLOWS = /^(?:and|now|what about|how about|same|only|just|but|also|use|with|by|per|for)\b/;
const WISHES = /\b(?:should|must|needs? (?:to|an?)|ought to|i want|i'd like)\b/;

const saying = (pattern: RegExp) => (text: string) => pattern.test(unquoted(text).toLowerCase());

export const asksForFix = saying(FIXES);
export const asksForCommit = saying(COMMITS);
export const asksForFigure = saying(COMPUTES);
/** As "and for 2023?" does. */
export const mayFollowOn = saying(FOLLOWS);
/** As "the limit should be 5" does. */
export const describesWish = saying(WISHES);

export function mayBeJob(request: string, cwd: string): boolean {
  if (request.length > MAX_REQUEST) return false;
  const [first = '', second] = clausesOf(request);
  return (
    second !== undefined ||
    isChange(first) ||
    verbOf(first) === 'rename' ||
    asksForCommit(first) ||
    [asksForFix, asksForFigure, mayFollowOn, describesWish].some((isCue) => isCue(request)) ||
    (/^(?:remove|delete|drop)$/.test(verbOf(first)) && / (?:from|in|of) /.test(first)) ||
    mayName(request, cwd)
  );
}
