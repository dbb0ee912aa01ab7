import type { Adviser } from '../../agent/adviser.js';

const A_FILE = String.raw`(?:[\w-]\.[a-z][a-z\d]{0,5}\b(?<!\b(?:e\.g|i\.e|node\.js)|\.(?:com|org|net|io))|(?:^|[\s/@])\.\w+rc\b|\.(?:gitignore|env|profile)\b|\b(?:readme|makefile|dockerfile)\b)`;
const CHANGES_TEXT = String.raw`\b(?:edit|modify|rewrite|refactor|fix|correct|update|change|replace|set|add|append|insert|comment out|uncomment|create|write)\b`;
const NEEDS_FILES = [
  new RegExp(`${CHANGES_TEXT}.{0,120}${A_FILE}|${A_FILE}.{0,120}${CHANGES_TEXT}`, 'i'),
  new RegExp(String.raw`\b(?:remove|delete|rename)\b.{0,80}\b(?:from|in) \S*${A_FILE}`, 'i'),
  /\b(?:edit|rewrite|refactor|create|write)\b(?: [\w-]+){0,3} (?:file|script|function|class)\b/i,
  /\bwhere\b.{0,60}\b(?:defined|declared|implemented|called|imported)\b/i,
  /\b(?:search|grep)\b.{0,60}\b(?:code|codebase|project|repo|repository)\b/i,
  /\b(?:list|search|edit|write)_files?\b/,
];
/** Each of those needs one of these verbs. Looking for them first spares most requests the time to compile it. */
const CUE = new RegExp(`${CHANGES_TEXT}|remove|delete|rename|where|search|grep|_file`);
/** The shell does these, and more tools would only slow a small model down. */
const SHELL_WORK =
  /\b(?:permissions?|owner(?:ship)?|executable|chmod|chown|archive|tarball|zip|tar|symlink|link|backup|copy|git add|staging|extension)\b/i;
const MANY_FILES = /\b(?:everywhere|across|throughout|(?:all|every|each|both) (?:\w+ ){0,2}files?|edit_files)\b/i;
/** A request stands before or after what is pasted with it. */
const ENDS = 1000;
const MAX_MENTIONS = 100;
const PATH_WORD = String.raw`"([^"\n]+)"|'([^'\n]+)'(?!\w)|((?:\\ |\S)+)`;

export function needsFiles(request: string): boolean {
  const text = request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
  if (!CUE.test(text.toLowerCase())) return false;
  const words = text.replace(/\bhttps?:\/\/\S+/g, '');
  return !SHELL_WORK.test(words) && NEEDS_FILES.some((pattern) => pattern.test(words));
}

/** Not the whole group: each tool is read again with every request. */
function toolsFor(request: string, isRemote: boolean): string[] {
  return [
    ...(isRemote ? [] : ['list_files', 'search_files']),
    'edit_file',
    'write_file',
    ...(MANY_FILES.test(request) ? ['edit_files'] : []),
  ];
}

/** The words that follow `mark`. One with a space is in quotes, or has a backslash before the space. */
export function pathsIn(text: string, mark = ''): string[] {
  const found = text.matchAll(new RegExp(String.raw`(?<=^|[\s(])${mark}(?:${PATH_WORD})`, 'g'));
  return [
    ...new Set([...found].map(([, double, single, bare = '']) => double ?? single ?? bare.replaceAll('\\ ', ' '))),
  ];
}

export const fileAdvisers: Adviser[] = [
  {
    forRequest: async (request, { remote }) => (needsFiles(request) ? { tools: toolsFor(request, remote) } : undefined),
  },
  {
    async forRequest(request, place, scope) {
      const mentions = request.includes('@') ? pathsIn(request, '@').slice(0, MAX_MENTIONS) : [];
      if (mentions.length === 0) return undefined;
      const { attachMentions } = await import('./attach.js');
      return { text: await attachMentions(mentions, { scope, place }) };
    },
  },
];
