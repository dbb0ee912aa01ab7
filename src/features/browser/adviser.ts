import type { Advice } from '../../agent/adviser.js';
import type { Job } from '../../agent/job.js';
import type { TurnScope } from '../../agent/scope.js';
import { findChromium } from '../../browser/find.js';
import type { Environment, Place } from '../../core/shell.js';

const LOCAL =
  /(?<![\w.@-])(?:https?:\/\/)?(?:(?:[\w-]+\.)*localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::\d+|(?<=\/\/\S+))(?:[/?#][^\s"'`<>]*)?/i;
const ELSEWHERE =
  /\b(?:https?:\/\/|www\.)[^\s"'`<>]+|(?<=\b(?:of|on|at|to|open|visit) )(?:[a-z\d-]+\.)+(?:com|org|net|io|dev)(?![\w@-]|\.\w)[^\s"'`<>]*/i;
const BY_PORT = /\b(?:app|site|page|server|frontend|ui)\b.{0,20} (?:on|at) port (\d{2,5})\b/i;
const NAMES_BROWSER =
  /\b(?:in|with|using|use|via) (?:the |a |your )?(?:real |headless |web )?(?:browser|chrom(?:e|ium))\b(?![-/.]\w| (?:folder|dir|build|bundle|extension))|\bbrowser_\w+/i;
/** What only a browser can do. */
export const ACTS =
  /\b(?:click|fill (?:in|out)|(?:log|sign) ?(?:in|up) (?:to|at|on|as|for|with)|subscribe|press|(?:un)?tick|submit|(?:type|enter) .{1,60} in(?:to)?)\b/i;
const INSPECTS = /\b(?:screenshot|console|renders?)\b/i;
const LOOKS =
  /\b(?:open|visit|go to|browse|load|look(?:s| at)?|see|shows?|says?|read|page|blank|errors?|what(?:'s| is) (?:on|at))\b/i;
/** There the address is an argument of a command, or part of a file. */
const USES_ADDRESS =
  /\b(?:curl|wget|clone|download|ping|kill|listen\w*|connect\w*|proxy|forward|tunnel|ssh|psql|redis|mysql|postgres\w*|econnrefused|config\w*)\b|\.env\b|^\s*(?:change|replace|set|write|add|start|serve|run)\b/i;
/** These outweigh that, as in "click Download". */
const PLAINLY_ACTS = /\bscreenshot of\b|(?:^|[,:;.] | (?:and|then) )click\b/i;
/** The user wants advice, or a window of their own. */
const IS_FOR_USER = /^\s*how (?:do|can|to)\b|\b(?:my|default) (?:web )?browser\b|\bin (?:firefox|safari)\b/i;
/** curl shows these better. */
const IS_DATA = /\b(?:api|json|endpoint|health\w*|metrics|graphql|headers?|status code)\b/i;
const MAX_REQUEST = 1000;

export interface Wish {
  /** The page to start from. */
  address?: string;
  isLocal: boolean;
  /** Nothing but a browser would do. */
  isFirm: boolean;
}

/** Undefined unless the request calls for the browser. */
export function browserWish(request: string, isOpen = false): Wish | undefined {
  const text = request.slice(0, MAX_REQUEST);
  const port = BY_PORT.exec(text)?.[1];
  const local = LOCAL.exec(text)?.[0] ?? (port && `localhost:${port}`);
  const found = local ?? ELSEWHERE.exec(text)?.[0];
  const words = found ? text.replace(found, '') : text;
  if (IS_FOR_USER.test(words)) return undefined;
  if (USES_ADDRESS.test(words)) {
    // Something else may have to come first, such as starting the server, so no page is opened for the model.
    const isAsked = found !== undefined && (NAMES_BROWSER.test(words) || PLAINLY_ACTS.test(words));
    return isAsked ? { isLocal: local !== undefined, isFirm: true } : undefined;
  }
  const isFirm =
    NAMES_BROWSER.test(words) || ((isOpen || found !== undefined) && (ACTS.test(words) || INSPECTS.test(words)));
  if (!isFirm && !(local && LOOKS.test(words) && !IS_DATA.test(text))) return undefined;
  return { address: found?.replace(/[.,;:!?)]+$/, ''), isLocal: local !== undefined, isFirm };
}

export function advise(wish: Wish, place: Place, scope: TurnScope, environment: Environment): Advice | undefined {
  const { address, isLocal, isFirm } = wish;
  // Over ssh, localhost is likely the other machine.
  const isElsewhere = isLocal && place.remote;
  if (!isFirm && (isElsewhere || typeof findChromium(environment, scope.settings.web.browser) !== 'string')) return;
  const isLed = !isElsewhere && scope.models.current?.isSmall && scope.thread.offeredTools.canHave('browser_open');
  return { tools: ['browser'], job: isLed ? opening(address) : undefined };
}

/** A small model would reach for curl, and take many seconds to write a call that is plain from the request. */
function opening(url: string | undefined): Job {
  return { lead: async ({ call }) => (url ? (await call({ name: 'browser_open', args: { url } })).stop : undefined) };
}
