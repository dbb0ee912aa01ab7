import type { SimpleCommand, Word, WordPart } from './command.js';

export function wordOf(parts: readonly WordPart[]): Word {
  const merged: WordPart[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (part.kind === 'text' && last?.kind === 'text') merged[merged.length - 1] = textPart(last.text + part.text);
    else if (part.text !== '') merged.push(part);
  }
  const text = merged.map((part) => part.text).join('');
  return merged.every((part) => part.kind === 'text') ? { text, value: text, parts: merged } : { text, parts: merged };
}

export function textPart(text: string): WordPart {
  return { kind: 'text', text };
}

export function plainWord(text: string): Word {
  return wordOf([textPart(text)]);
}

/** The word without its first characters, as the value in `--file=$HOME/x`. */
export function wordFrom(word: Word, start: number): Word {
  let position = 0;
  return wordOf(
    word.parts.flatMap((part) => {
      const cut = Math.max(0, start - position);
      position += part.text.length;
      if (cut >= part.text.length) return [];
      return [part.kind === 'text' ? textPart(part.text.slice(cut)) : part];
    }),
  );
}

/** Marks each `placeholder` in the word as something that a wrapper fills in. */
export function withPlaceholder(word: Word, placeholder: string): Word {
  const fed: WordPart = { kind: 'fed', text: placeholder };
  return wordOf(
    word.parts.flatMap((part) =>
      part.kind === 'text'
        ? part.text.split(placeholder).flatMap((text, index) => (index ? [fed, textPart(text)] : [textPart(text)]))
        : [part],
    ),
  );
}

/** The commands whose output is in the word. */
export function commandsIn(word: Word): SimpleCommand[] {
  return word.parts.flatMap((part) => ('commands' in part ? part.commands : []));
}
