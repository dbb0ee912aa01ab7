const CODE_BLOCK = /^[ \t]*(`{3,})([^\n`]*)\n([\s\S]*?)(?:^[ \t]*\1[ \t]*$|(?![\s\S]))/gm;
const POSES_AS_OUTPUT = /^(?:|text|txt|plaintext|output|csv)$/;
const ENDS_SENTENCE = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|\d)\.)\s+|(?<=\d\.)(?<!^[ \t]*\d+\.)\s+|\n+/m;
/** Longer than any claim, and short enough for patterns to be quick. */
const MAX_LENGTH = 600;

export interface Sentence {
  text: string;
  /** For an item of a list, a table or a block, the line that introduces it. */
  leadIn: string;
}

/** What a reply states: its prose, and blocks that pose as output. Code states nothing. */
export function sentencesOf(reply: string, isCode: (block: string) => boolean): Sentence[] {
  const prose = reply.replace(CODE_BLOCK, (block, _fence, label: string, body: string) =>
    POSES_AS_OUTPUT.test(label.trim()) && !isCode(block) ? body : '',
  );
  let leadIn = '';
  return prose.split(ENDS_SENTENCE).flatMap((written) => {
    const text = written.replaceAll('**', '').replaceAll('’', "'").trim().slice(0, MAX_LENGTH);
    if (!text) return [];
    const isItem = /^(?:[-*•|]|\d+[.)]\s)/.test(text) || !/[.!?]$/.test(text);
    const sentence = { text: text.replace(/^(?:[-*•]|\d+[.)]|#+)\s+/, ''), leadIn: isItem ? leadIn : '' };
    if (text.endsWith(':') || !isItem) leadIn = text.endsWith(':') ? text : '';
    return sentence;
  });
}
