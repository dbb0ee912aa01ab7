// How each kind of job is worded. Every request to a small model passes here, and only one with a cue loads the jobs.
// Patterns see lower case: with `i` they take far longer to compile.
import type { FirstTry } from '../../agent/job.js';
import { mayName } from '../../facts/cues.js';
import { clausesOf, isChange, unquoted, verbOf } from './clauses.js';

/** A longer request says more than a job would heed. */
const MAX_REQUEST = 500;

const FIXES =
  /(?:^|[,.;:?!] |\b(?:and|then|please|pls|you|we|to|just|now|me|help|go|let'?s) )(?:fix|repair|mend|debug|solve|resolve|correct|unbreak|(?:patch|handle|deal with|take care of) (?:it|this|that))\b|\b(?:get|need|want)\b.{0,30}\b(?:fixed|sorted)\W*$|\bneeds fixing\b|\bsort\b.{0,20}\bout\b|\b(?:make|get|(?:need|want)(?! to )|should|needs to|has to)\b.{0,40}\b(?:pass(?:ing)?|work(?:ing)?|compil(?:e|ing)|(?<!the |a )build(?:ing)?|green|run(?:ning)?|go away|stop \w+ing)(?: again)?(?:,? (?:please|pls|for me|thanks))?\W*$/;
/** Right after a failure, to tell of it is to ask for its fix. */
const COMPLAINS =
  /\b(?:broken?|busted|fail(?:s|ing|ed)|crash\w*|bl[oe]ws? up|die[sd]|red|errors?|erroring|throws?|throwing|complain\w*|unhappy|choke[sd]|barf\w*|no luck|not (?:happy|good|\w+ing)|(?:won|doesn|didn|isn|aren)['’]?t \w+|a (?:go|crack|stab) at|help)\b/;
const WANTS_NO_FIX =
  /^(?:is|are|was|does|did|do) |\b(?:why|what|whats|how|where|which|explain|don['’]?t|do not|tell|mean|understand|never ?mind|forget|ignore|expected|fine|later|anyway|myself)\b/;
const COMMITS =
  /^(?:git )?commit\b(?! (?:messages?|msg|history|log|hash|id|count|hooks?|[\da-f]{7,40})\b(?!:| "))|^(?:(?:make|create|write|do|add|(?:i )?(?:need|want)) (?:me )?|(?=one |a ))(?:an?|one|the (?=first|initial)) ?(?:\w+ ){0,2}commit\b(?! (?:message|msg|hook|template))|^(?:save|record|snapshot|checkpoint|lock|check in|get|put|stick|throw|wrap|turn)\b(?! \S+\.\w).{0,40}\b(?:(?:in|to|into|with) git\b(?! (?:repo|ignore|stash|config))|(?:as|in|into|with) a commit\b)|^(?:save|record) \S+ (?:in|to|into|with) git\b|^check (?:\w+ ){0,3}in(?:$|[,.]| (?:please|pls|for me|with|to git|but))|^check in (?:my|the|this|these|everything|what) ?(?:\w+ )?(?:changes?|work|fix|$)|^(?:get|(?:i )?(?:want|need))\b.{0,40}\b(?:committed|checked in)\b|\b(?:needs? committing|(?:time|ready) (?:for a|to) commit)\b/;
const COMPUTES =
  /\b(?:how (?:many|much|often)|counts?|tally|number of|totals?|sum|add up|average|avg|mean|median|(?:max|min)(?:imum)?|most|least|fewest|top|rank|(?!requ|manif|sugg|pyt|inter|dig|ing)\w{3,}est|per|each|distinct|unique|percent\w*|share|break(?: \S+ |\W?)down|revenue|ratio|proportion|a number)\b|% of/;
const FOLLOWS = /^(?:and|now|what about|how about|same|only|just|but|also|use|with|by|per|for)\b/;
const WISHES =
  /\b(?:should(?:n['’]?t)?|must|needs? (?:to|an?|\w+ing)|(?:ought|has|have|supposed|meant) to|gotta be|i want|i['’]?d like|could use|still (?:on|\w+s)|(?:call|name) it|out ?(?:dated|of date)|is missing|too (?:low|high|short|long|small|big|slow)|instead of)\b| -?[-=]> /;

export const PIECE_OF_TEXT =
  /\b(?:target|function|method|class|section|paragraph|heading|comment|docstring|import|route|rule|option|step|constant|variable|print|typo)s?\b|\w\(\)/;

const saying = (pattern: RegExp) => (text: string) => pattern.test(unquoted(text).toLowerCase());

export const asksForFix = saying(FIXES);
export const complains = (text: string): boolean => saying(COMPLAINS)(text) && !wantsNoFix(text);
export const asksForCommit = saying(COMMITS);
export const asksForFigure = saying(COMPUTES);
export const wantsNoFix = saying(WANTS_NO_FIX);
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
    /\d.* \d| to \d/.test(request) ||
    [asksForFix, complains, asksForFigure, mayFollowOn, describesWish].some((isCue) => isCue(request)) ||
    (/^(?:remove|delete|drop|get|take)$/.test(verbOf(first)) && / (?:from|in|off?) /.test(first)) ||
    PIECE_OF_TEXT.test(request) ||
    mayName(request, cwd)
  );
}

/** Most first replies are a command that no job would write, and get their card at once. */
export function mayBeAstray(request: string, { commands, state }: FirstTry): boolean {
  const isOfJob = (command: string): boolean =>
    /git (?:add|commit)|^(?:sudo )?(?:nano|vim?|code) |^(?:cat|grep|awk|cut|jq|sort|wc) /.test(command);
  return request.length <= MAX_REQUEST && (state !== 'proposed' || commands.some(isOfJob));
}
