import type { Evidence, Figure } from './evidence.js';
import type { Sentence } from './sentences.js';

/** Not part of a name, a flag, a time or a date. */
const FIGURE =
  /(?<![\w.:/#=+\\-]|\d,)v?(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)*)(?![:/-]\w|[.,]?\d)(%|[kmgt]i?b?\b|m?s\b|(?!\w))\s?(°|%|[a-z]*)/gi;
/** Code, unless it is only a figure. */
const INLINE_CODE = /`(?![\d.,]+ ?\w{0,3}`)[^`]*`/g;

/** Advice, or knowledge of how things are everywhere. */
const GENERAL =
  /\b(?:default|often|usual|typical|(?<!most )common|normal|general|standard|convention|mean(?:s|ing)|indicat|stands for|example|instance|such as|recommend|suggest|requir|limit|introduc|support|instead|rather)\w*|\be\.g\b|\b(?:if|should|would|could|can|may|might|must|will|try|needs?|up to|at least|at most|or (?:later|newer|higher|above))\b|'ll\b|^(?:to|use|pick|choose|run|set|change|add|replace|install|increase|lower|raise|wait|divide|multiply)\b/i;
/** Advice that follows a figure does not excuse it. */
const AFTERTHOUGHT = /, (?:which|as|so|but|and|meaning|indicating|suggesting)\b.*/;
/** A figure after these is a name. */
const NAMES =
  /\b(?:ports?|signal|status|code|errno|error|http|rfc|iso|base|mode|chmod|umask|mask|step|option|python|java|node|ubuntu|debian|windows|bash|column|field|exit(?:ed|s)?(?: with)?|(?:uid|gid|fd|descriptor)) \(?$/i;
const BEFORE_YEAR = /\b(?:in|since|from|until|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*) $/i;
const ABOUT_PERMISSIONS = /\b(?:permissions?|chmod|mode|executable|readable|writable|octal|r[w-][x-])/i;
/** How a reply to a question of fact shows that it speaks of the user's machine. */
const ABOUT_HERE =
  /\b(?:I (?:found|counted|see)|there are \S+ (?:files|folders|lines|rows|commits|errors)|you have|you are (?:using|running|on)|your \w+(?: \w+){0,2} (?:is|are|has|have|contains)|currently|right now|(?:this|the current) (?:folder|directory|machine|system|repo\w*|project))\b/i;
/** A model can count this far by looking. */
const AT_A_GLANCE = 10;

/** The figures that a reply gives as facts of this machine, and that nothing which the model has seen bears out. */
export function unfoundedFigures(sentences: readonly Sentence[], evidence: Evidence, isReport: boolean): string[] {
  const stated = sentences
    .filter(({ text }) => !text.endsWith('?'))
    .map(({ text, leadIn }) => ({ text: GENERAL.test(text) ? text.replace(AFTERTHOUGHT, '') : text, leadIn }))
    .filter(({ text, leadIn }) => !GENERAL.test(text) && !GENERAL.test(leadIn))
    .filter(({ text, leadIn }) => isReport || ABOUT_HERE.test(`${leadIn} ${text}`))
    .flatMap(({ text }) => figuresIn(text).map((figure) => ({ figure, words: stemsIn(text) })));
  const isShown = (figure: Figure): boolean =>
    Number.isNaN(figure.value) ? evidence.quotes(figure.written) : evidence.shows(figure);
  const shown = stated.filter(({ figure }) => isShown(figure)).map(({ figure }) => figure.value);
  const unfounded = stated.filter(({ figure, words }) => {
    const isItem = figure.unit === 'line' || figure.value <= AT_A_GLANCE;
    if (isItem && figure.slack === 0.5 && figure.value <= evidence.mostItems) return false;
    return !isShown(figure) && !evidence.implies(figure, words, shown);
  });
  return [...new Set(unfounded.map(({ figure }) => figure.written))];
}

function figuresIn(sentence: string): Figure[] {
  const text = sentence.replace(INLINE_CODE, '``');
  return [...text.matchAll(FIGURE)].flatMap(({ 1: written = '', 2: suffix, 3: next = '', index }) => {
    const before = text.slice(Math.max(0, index - 20), index).replace(/`$/, '');
    const isMode = /^0?[0-7]{3}$/.test(written) && ABOUT_PERMISSIONS.test(text);
    const isYear = /^(?:19|20)\d\d$/.test(written) && BEFORE_YEAR.test(before);
    const isName = NAMES.test(before) && !/^\d+\.\d+\.\d+$/.test(written);
    if (isMode || isName || /^(?:0|1|127\.0\.0\.1|0\.0\.0\.0)$/.test(written) || next === 'bit' || isYear) return [];
    const [, fraction = ''] = written.split('.');
    const isRough = /\b(?:about|around|roughly|approximately|nearly|almost|over|under|than) \W?$|~$/i.test(before);
    const value = Number(written.replaceAll(',', ''));
    const slack = Math.max(0.5 / 10 ** fraction.length, isRough ? value / 10 : 0);
    return { written, value, slack, unit: /\blines? $/i.test(before) ? 'line' : suffix || next.replace(/^line$/, '') };
  });
}

function stemsIn(text: string): string[] {
  const words = text.toLowerCase().match(/\.?[a-z][a-z_-]+/g) ?? [];
  return [...new Set(words.map((word) => word.replace(/(?<=...)s$/, '')))].filter((word) => word.length > 2);
}
