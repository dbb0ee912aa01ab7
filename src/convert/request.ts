import { basename, extname, join } from 'node:path';
import type { ShellFacts } from '../core/shell.js';
import { namesInFolder, targetStats } from '../system/names.js';
import { wantsOverwrite } from '../text/wish.js';
import { type Changes, changesIn } from './changes.js';
import { AUDIO, formatOf, formatsCalled, PIXELS, VIDEO } from './formats.js';
import { byName, type Mention, mentionAt, mentionsIn } from './mentions.js';
import { namesConverter, recipesFor } from './recipes.js';

/** A request to convert, as far as it is understood. Paths are absolute. */
export interface Order {
  sources: string[];
  /** Absent when each file keeps its own. */
  format?: string;
  changes: Changes;
  output?: string;
  folder?: string;
  converter?: string;
  overwrites: boolean;
  /** The files are beyond doubt. */
  isSure: boolean;
  /** And every word has been accounted for. Otherwise the model decides. */
  isWhole: boolean;
}

const MAX_REQUEST = 600;
const setOf = (text: string): Set<string> => new Set(text.split(/\s+/));

const CONVERTS = setOf(
  'convert converted converting turn turned export transcode encode re-encode reencode render transform resize rescale scale extract rip rotate',
);
/** Words that add nothing to the files, the format and the changes. One that is not here leaves the request to the model. */
const FILLERS =
  setOf(`a an the this that these those it its them their they my our me us i we you all each every both of from to into in as
  at on for with and out over down up so is are be been should must need needs want wants would like i'd id can could will please pls
  kindly just now thanks thank ok okay hey make made create generate produce build save change get give grab pull put take have
  do go ahead let's lets write store bring file files format formats version versions document documents doc docs one ones copy copies here
  folder directory dir current new same called named name call size sizes filesize resolution dimensions bit little lot much more
  most max maximum fit within plain everything inside under together batch bulk separate page pages microsoft ms too big large huge heavy way
  output outputs result results bunch some few use using via only between rate sample -> => → &`);
const POINTS_BACK = /\b(?:this|that|these|those|it|them)\b/;
const NAMES_RESULT = /^(?:to|into|as|called|named|name|call|[-=]>|→)$/;
const BEFORE_NOUN = /^(?:an?|the|it|new|plain|single|one|microsoft|ms|folder|directory|dir|file)$/;
/** These only say why, or ask for what is done anyway. */
const ASIDES = [
  /\b(?:but |and )?(?:don['’]?t|do not|never|without) (?:overwrit|touch|chang|replac|delet|los|modify)\w*(?: (?:the|my|any))?(?: (?:originals?|anything|existing(?: files| ones)?|files))?/g,
  /\b(?:but |and )?(?:keep|leav|preserv)\w* (?:the |my |their |its )?(?:originals?|aspect ratio|proportions|names?)(?: (?:files|alone|intact|untouched|as they are))?/g,
  /\b(?:next to|beside|alongside) (?:it|them|the originals?)\b/g,
  /\b(?:so (?:that )?(?:i|we|it|they) (?:can|could|will|fits?|plays?|opens?|loads?)|because)\b[a-z' ]*(?=[.!?]*$)/g,
  /\b(?:for|to(?= (?:e-?mail|send|share|upload|post)[.,!?]*(?:$| (?:it|them)?$)|(?<=(?:big|large) to) )) (?:the |my |our |an? )?(?:e-?mail\w*|web(?:site)?|site|blog|shar\w+|send\w*|upload\w*|post\w*|print\w*|i?phone|slack|discord|whatsapp|boss|client|car)\b/g,
];
const OVERWRITES = /\b(?:overwrit\w+|replac\w+)(?: (?:the|it|them|originals?|old|existing))*|\bin[ -]place\b/g;
const DECLINES = /\b(?:don['’]?t|do not|never|stop|no need to) (?:convert|turn|make|shrink|compress|resiz|export)/;
const STATES =
  /^(?:i|we)(?:['’]ve| (?:have|had|just|already|made|\w+ed))\b(?! to\b)|^[^,]*\b(?:is|are) (?:all )?(?:under|below)\b/;
/** These ask for a change to a page's code, or for a project's own build. */
const OF_A_SITE =
  /\b(?:on|in) (?:the|this|my|our) (?:page|webpage)\b|^(?:please )?(?:use \S+ (?:\S+ )?(?:as|for) the|give (?:the|all|each|every) .* an?|build the)\b/;
const STYLES = /\.(?:html?|s?css|[jt]sx|vue|svelte)$/;
/** An answer can be given in these, so "that" may be the answer and no file. */
const PROSE = /^(?:md|txt|html|tex|csv)$/;

/** `recent` are the files of the last exchange, if there was one. Undefined for a request of another kind. */
export function readOrder(request: string, facts: ShellFacts, recent?: string[]): Order | undefined {
  if (request.length > MAX_REQUEST) return undefined;
  const { mentions, rest: unnamed } = mentionsIn(request.trim(), facts);
  const overwrites = wantsOverwrite(unnamed);
  const text = unnamed
    .toLowerCase()
    .replace(/^((?:(?:can|could|would) you |please )*)pdf (?=§)(\S+)/, '$1convert $2 to pdf')
    .replace(/\bweb page\b/g, 'webpage')
    .replace(/\b(word|text|excel) doc\b/g, '$1');
  if (DECLINES.test(text) || OF_A_SITE.test(text)) return undefined;
  const plain = [...ASIDES, ...(overwrites ? [OVERWRITES] : [])].reduce(
    (left, aside) => left.replace(aside, ' '),
    text,
  );
  const { changes, rest } = changesIn(plain);
  const words = rest.split(/[\s,;:!?()]+|\.(?=\s|$)/).filter(Boolean);
  const roles = rolesOf(words, mentions);
  const { output, folder, unknown, isRepeated } = roles;
  let format = output ? formatOf(output) : roles.format;
  const isPlain = words.some((word) => CONVERTS.has(word));
  const hasChanges = Object.keys(changes).length > 0;
  if ((!format && !hasChanges) || unknown.some((word) => /^(?:zip|tar|gzip|archive|\S+\.(?:zip|tar|t?gz))/.test(word)))
    return undefined;

  // To compress a folder, or "these files", is to pack them.
  if (!format && /\bcompress\b/.test(text) && !roles.files[0] && !roles.sorts[0] && !recent?.[0]) return undefined;

  // "Get me the pngs under 1 MB" is a search.
  const seeks =
    !format && !roles.files[0] && !isPlain && /\b(?:get|give|grab|bring) (?:me|us)\b|\bthat are\b/.test(text);
  const states = STATES.test(text) && !/[,.;] \S|\b(?:need|want|please|and)/.test(text);
  if (seeks || states || /^(?:is|are|do (?:i|we)|should|would (?!you)|copy)\b/.test(text)) return undefined;

  const canServe = (path: string): boolean => {
    const own = formatOf(path);
    return own !== undefined && (hasChanges || own !== format) && recipesFor(own, format ?? own, changes).length > 0;
  };
  const { sources, isSure, used } = findSources(roles, text, canServe, recent, facts.cwd);
  if (!sources[0]) return undefined;
  const isUnnamed = !roles.files[0] && !roles.within;
  // "Make it smaller" and "put that in Markdown" may be about code, or the last answer.
  const isOnlyPointedAt =
    isUnnamed && !roles.sorts[0] && !used[0] && Boolean(recent) && !/\b(?:files?|doc\w*)\b/.test(text);
  if (isOnlyPointedAt && (format ? PROSE.test(format) && !(isPlain && isSure) : !isSure)) return undefined;
  // Beside a page's code, "make the logo smaller" is about its style.
  const isRestyling =
    isUnnamed && !format && /\bmake\b/.test(text) && roles.sorts.every((sort) => /^(?:image|video|icon)s?$/.test(sort));
  if (isRestyling && !isOnlyPointedAt && namesInFolder(facts.cwd).some((name) => STYLES.test(name))) return undefined;
  // A video's thumbnail is one frame of it.
  if (/\bthumbnail/.test(text) && sources.every((path) => VIDEO.includes(formatOf(path) ?? ''))) format ??= 'jpg';
  const areAlike = sources.every((path) => (format === 'pdf' ? [...PIXELS, 'pdf'] : []).includes(formatOf(path) ?? ''));
  // "A PDF of these scans" is one file, and "PDFs" are many.
  if (
    sources[1] &&
    (output || (areAlike && /\ban? (?:\w+ )?pdf\b/.test(text) && !/\b(?:each|every|separate)\b/.test(text)))
  )
    changes.merge = true;
  if (!sources[1]) delete changes.merge;
  // Only these can be given a size in bytes, or lose any.
  if (!format && changes.maxKilobytes && sources.every((path) => PIXELS.includes(formatOf(path) ?? ''))) format = 'jpg';
  if (
    !format &&
    (changes.shrink || changes.kilobits) &&
    sources.every((path) => /^(?:wav|flac|aiff)$/.test(formatOf(path) ?? ''))
  )
    format = AUDIO[0];

  const converter = unknown.find(namesConverter);
  const leftOver = unknown.filter(
    (word) => ![...used, converter].includes(word) && !(changes.start && /^(?:trim|cut)$/.test(word)),
  );
  // "Put logo.png into report.pdf" and "get the text of a.pdf" ask for something else.
  const isOther =
    !isPlain &&
    ((output && targetStats(output) && !hasChanges) ||
      (format === 'txt' && !output && !/\b(?:to|into|as) /.test(text)));
  if (
    isOther ||
    (leftOver[0] && !isPlain && !/^(?:make|save|create|how) |\b(?:shrink|compress|smaller|downsize)\b/.test(text))
  )
    return undefined;
  const deletes =
    overwrites &&
    /\breplac\w+ the original/.test(text) &&
    sources.some((path) => formatOf(path) !== (format ?? formatOf(path)));
  return {
    sources,
    format,
    changes,
    output,
    folder,
    converter,
    overwrites,
    isSure,
    isWhole: isSure && !isRepeated && !deletes && leftOver.length === 0,
  };
}

interface Roles {
  files: string[];
  /** Where to look for the sources. */
  within?: string;
  /** The words for them, such as "photos". */
  sorts: string[];
  format?: string;
  output?: string;
  folder?: string;
  unknown: string[];
  /** It names two results, as two conversions in one request do. */
  isRepeated: boolean;
}

/** Tells sources from results by the words around them. */
function rolesOf(words: string[], mentions: Mention[]): Roles {
  const roles: Roles = { files: [], sorts: [], unknown: [], isRepeated: false };
  const set = (key: 'format' | 'output' | 'folder' | 'within', value: string | undefined): void => {
    roles.isRepeated ||= roles[key] !== undefined && roles[key] !== value;
    roles[key] ??= value;
  };
  for (const [at, word] of words.entries()) {
    const lead = words.slice(0, at).findLast((one) => !BEFORE_NOUN.test(one)) ?? '';
    const next =
      words.slice(at + 1).find((one) => !/^(?:files?|versions?|cop(?:y|ies)|documents?|track|out)$/.test(one)) ?? '';
    const hasSource = roles.files.length + roles.sorts.length > 0 || roles.within !== undefined;
    const isMade = !hasSource && /^(?:from|of)$/.test(next);
    const [mention, formats] = [mentionAt(word, mentions), formatsCalled(word)];
    const [path = ''] = mention?.paths ?? [];
    if (mention?.kind === 'folder' || (mention?.kind === 'new' && !formatOf(path))) {
      const isSource =
        mention.kind === 'folder' &&
        !NAMES_RESULT.test(lead) &&
        !roles.files[0] &&
        !roles.within &&
        !(hasSource && roles.format) &&
        !words.slice(1, at).some((one) => /^(?:put|save|store|write)$/.test(one));
      if (mention.kind === 'new' && !hasSource) roles.unknown.push(word);
      else set(isSource ? 'within' : 'folder', path);
    } else if (mention) {
      const isResult = !mention.paths[1] && (isMade || (NAMES_RESULT.test(lead) && at > 1));
      if (isResult) set('output', path);
      else if (mention.kind === 'files') roles.files.push(...mention.paths);
      else roles.unknown.push(word);
    } else if (formats[0]) {
      const before = words[at - 1] ?? '';
      // "Word document" and "png images" say it twice.
      if (formatsCalled(before)[0] && !(hasSource && !roles.format && word.endsWith('s') && before.endsWith('s')))
        continue;
      const isIndefinite = /^an?$/.test(before) && !/^(?:from|of)$/.test(lead);
      const isOwn = roles.files.some((file) => formats.includes(formatOf(file) ?? '')) && !NAMES_RESULT.test(lead);
      const isPart = isMade && (!words.slice(0, at).includes('the') || /^(?:audio|sound|text|music)/.test(word));
      if (
        NAMES_RESULT.test(lead) ||
        isIndefinite ||
        isPart ||
        (hasSource && !isOwn && !/^(?:and|the|of|from)$/.test(before) && !POINTS_BACK.test(before))
      ) {
        // In "the audio of a.mp4 as wav", the last word is the exact one.
        if (roles.format === 'mp3' && !words.includes('mp3')) roles.format = undefined;
        set('format', word === 'doc' ? 'docx' : formats[0]);
      } else if (word !== 'doc' && word !== 'docs') roles.sorts.push(word);
    } else if (!FILLERS.has(word) && !CONVERTS.has(word)) roles.unknown.push(word);
  }
  return roles;
}

/** `used` are the words that turned out to be a file's name without its ending. */
function findSources(
  { files, within, sorts, unknown }: Roles,
  text: string,
  canServe: (path: string) => boolean,
  recent: string[] | undefined,
  cwd: string,
): { sources: string[]; isSure: boolean; used: string[] } {
  const formats = sorts.flatMap(formatsCalled);
  const isOfSort = (path: string): boolean => !sorts[0] || formats.includes(formatOf(path) ?? '');
  if (files[0])
    return { sources: [...new Set(files)], isSure: !within && (!sorts[0] || files.some(isOfSort)), used: [] };
  const fits = (path: string): boolean => isOfSort(path) && canServe(path) && targetStats(path)?.isFile() === true;
  const filesIn = (folder: string): string[] =>
    namesInFolder(folder)
      .filter((name) => !/^\.|^~\$/.test(name))
      .map((name) => join(folder, name))
      .filter(fits)
      .sort(byName);
  const called = sorts.map((sort) => filesIn(join(cwd, sort))).find((paths) => paths[0]);
  const here = within ? filesIn(within) : called && !POINTS_BACK.test(text) ? called : filesIn(cwd);

  const stemOf = (path: string): string => basename(path, extname(path)).toLowerCase();
  const byStem = here.filter((path) => unknown.includes(stemOf(path)));
  const used = [...new Set(byStem.map(stemOf))];
  if (byStem[0]) return { sources: byStem, isSure: used.length === byStem.length, used };
  const isMany =
    /\b(?:all|every\w*|each|these|those|them)\b/.test(text) ||
    sorts.some((sort) => sort.endsWith('s') && sort !== 'xls') ||
    /\b(?:files|doc(?:ument)?s)\b/.test(text) ||
    (within !== undefined && !sorts[0]);
  const pointsBack = POINTS_BACK.test(text) && !within && !/\bthis (?:folder|dir)/.test(text);
  const meant = (pointsBack && recent?.filter(fits)) || [];
  if (meant[0] && isMany === meant.length > 1) return { sources: meant, isSure: true, used };
  // "Screenshots" are only some of the pictures, where their names tell.
  const named = here.filter((path) =>
    sorts.some(
      (sort) => /^(?:screenshot|scan)/.test(sort) && stemOf(path).replace(' ', '').includes(sort.replace(/s$/, '')),
    ),
  );
  const sources = named[0] ? named : here;
  const isOneSort =
    sorts[0] !== undefined ||
    new Set(sources.map((path) => (PIXELS.includes(formatOf(path) ?? '') ? '' : formatOf(path)))).size === 1;
  const isPointedAt =
    sorts[0] !== undefined ||
    within !== undefined ||
    /\b(?:this|that|these|those|it|them|all|every\w*|files?|doc\w*)\b/.test(text);
  // Amid a conversation, a bare "it" may be the last answer.
  const isAdrift = pointsBack && recent !== undefined && !sorts[0];
  return {
    sources: isPointedAt ? sources : [],
    isSure: !isAdrift && (isMany ? isOneSort : sources.length === 1),
    used,
  };
}
