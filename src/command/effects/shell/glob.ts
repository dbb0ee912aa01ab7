import { DEPENDS, type Disk, Unknowable } from '../disk.js';
import { fits, fitsInAnyLocale, literalTokens, patternTokens } from './pattern.js';

export interface Piece {
  text: string;
  isPattern: boolean;
}

export interface Globbing {
  disk: Disk;
  cwd: string | undefined;
  shell: string;
  /** As if dotglob, nocaseglob, globstar and nullglob were all set: a shell's options cannot be seen from here. */
  generous: boolean;
}

/** The paths that a word with a pattern matches, spelled as the shell would spell them. */
export function glob(pieces: Piece[], at: Globbing): string[] {
  const segments = segmentsOf(pieces);
  let found = [''];
  for (const [index, segment] of segments.entries()) {
    const isLast = index === segments.length - 1;
    found = found.flatMap((prefix) => continuations(prefix, segment, isLast, at).map((rest) => prefix + rest));
  }
  const exists = (path: string): boolean => {
    const real = at.disk.resolve(path, at.cwd, false);
    if (at.disk.isGuess(real)) throw new Unknowable(DEPENDS);
    const kind = at.disk.kindAt(real);
    return path.endsWith('/') ? kind === 'folder' : kind !== 'absent';
  };
  return found.filter((path) => path !== '' && exists(path)).sort();
}

function segmentsOf(pieces: Piece[]): Piece[][] {
  const segments: Piece[][] = [[]];
  for (const { text, isPattern } of pieces) {
    for (const [index, part] of text.split('/').entries()) {
      if (index > 0) segments.push([]);
      if (part) segments.at(-1)?.push({ text: part, isPattern });
    }
  }
  return segments;
}

function continuations(prefix: string, segment: Piece[], isLast: boolean, at: Globbing): string[] {
  const text = segment.map((piece) => piece.text).join('');
  const end = isLast ? '' : '/';
  if (!segment.some(({ isPattern }) => isPattern)) return [text + end];
  const isFish = at.shell === 'fish';
  if (text.includes('***') || (isFish && (/[?[]/.test(text) || (text.includes('**') && text !== '**')))) {
    throw new Unknowable(`${at.shell} has its own reading of the pattern ${text}`);
  }
  if (text === '**' && (at.generous || isFish || (at.shell === 'zsh' && !isLast))) {
    const folders = foldersUnder(prefix, at);
    return isLast ? folders.flatMap((folder) => namesIn(prefix + folder, at).map((name) => folder + name)) : folders;
  }
  const tokens = segment.flatMap((piece) => (piece.isPattern ? patternTokens : literalTokens)(piece.text, at.generous));
  const wantsHidden = text.startsWith('.');
  if (wantsHidden && !at.generous && /^(ba)?sh$/.test(at.shell) && (fits(tokens, '.') || fits(tokens, '..'))) {
    throw new Unknowable(`in some shells ${text} matches the folder above`);
  }
  return namesIn(prefix, at, wantsHidden)
    .filter((name) => (at.generous ? fitsInAnyLocale : fits)(tokens, name))
    .map((name) => name + end);
}

function namesIn(prefix: string, { disk, cwd, generous }: Globbing, wantsHidden = false): string[] {
  const names = disk.list(disk.resolve(prefix || '.', cwd, true));
  return names.filter((name) => generous || wantsHidden || !name.startsWith('.'));
}

/** Each ends in `/`, but for the first, which is empty and stands for the folder itself. */
function foldersUnder(prefix: string, at: Globbing): string[] {
  const { disk, cwd, shell } = at;
  const inner = namesIn(prefix, at).flatMap((name) => {
    const path = prefix + name;
    if (disk.kindAt(disk.resolve(path, cwd, true)) !== 'folder') return [];
    if (disk.kindAt(disk.resolve(path, cwd, false)) !== 'link') {
      return foldersUnder(`${path}/`, at).map((rest) => `${name}/${rest}`);
    }
    if (shell === 'fish') throw new Unknowable(`** may follow the link ${path}`);
    // bash steps into a link, but no further. zsh leaves it alone.
    return at.generous ? [`${name}/`] : [];
  });
  return ['', ...inner];
}
