/** The macros of BSD pages that enclose the rest of their line. */
const ENCLOSING: Record<string, string> = {
  Op: '[]',
  Pq: '()',
  Bq: '[]',
  Brq: '{}',
  Aq: '<>',
  Dq: '""',
  Qq: '""',
  Sq: "''",
  Ql: "''",
};
const MARKS: Record<string, string> = { Oo: '[', Oc: ']', Po: '(', Pc: ')', Bro: '{', Brc: '}', Ux: 'UNIX', Bx: 'BSD' };
/** These only choose a font, or no output at all. */
const STYLING = /^(Ad|An|Ar|Cd|Cm|D1|Dl|Dv|Em|Er|Ev|Fa|Fn|Ic|It|Li|Lk|Ms|Mt|Nd|No|Pa|Sx|Sy|Tn|Va|Xc|Xo|[DS][oc])$/;
const JOIN = '\0';

export function isMdocText(macro: string): boolean {
  return (
    Object.hasOwn(ENCLOSING, macro) ||
    Object.hasOwn(MARKS, macro) ||
    STYLING.test(macro) ||
    /^(Fl|Nm|Ns|Xr)$/.test(macro)
  );
}

/** The text of one line of mdoc macros, given as words. `.Op Fl o Ar file` is `[-o file]`. */
export function mdocText(words: string[], pageName: string): string {
  const pieces: string[] = [];
  let closers = '';
  let macro = '';
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (!isMdocText(word)) {
      if (macro === 'Xr' && /^\d\w*$/.test(word)) pieces.push(`${JOIN}(${word})`);
      else pieces.push(macro === 'Fl' && !isDelimiter(word) ? `-${word}` : word);
      continue;
    }
    macro = word;
    const isBare = next === undefined || isMdocText(next) || isDelimiter(next);
    const pair = ENCLOSING[word];
    if (pair) closers = pair[1] + closers;
    const bare = { Fl: next === 'Fl' ? `-${JOIN}` : '-', Nm: pageName, Ar: 'file ...' }[word];
    const piece = pair ? pair[0] + JOIN : word === 'Ns' ? JOIN : (MARKS[word] ?? (isBare ? bare : undefined));
    if (piece) pieces.push(piece);
  }
  const trailing = pieces.length - 1 - pieces.findLastIndex((piece) => !/^[.,;:]$/.test(piece));
  pieces.splice(pieces.length - trailing, 0, JOIN + closers);
  return pieces
    .join(' ')
    .replace(/ ?\0[ \0]*/g, '')
    .replace(/ (?=[.,;:)\]](?: |$))|(?<=[[(]) /g, '');
}

function isDelimiter(word: string): boolean {
  return /^[.,;:()[\]|]$/.test(word);
}
