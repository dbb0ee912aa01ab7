/** Controls but tab and newline, format characters (bidirectional ones among them), and whatever draws nothing. */
const HIDDEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Emoji and several scripts need the joiners and the presentation selectors. */
const SHAPES_TEXT = /\u200c|\u200d|\ufe0e|\ufe0f/;

/** Makes text from a model, file or page safe to print: what could drive a terminal, or hide, is spelled out. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(HIDDEN, (found) => (SHAPES_TEXT.test(found) ? found : spellOut(found)));
}

/** The first character that would make a command look other than it is, as `U+001B`. */
export function findHiddenCharacter(command: string): string | undefined {
  for (const { 0: found, index } of command.matchAll(HIDDEN)) {
    const followsEmoji = /\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\ufe0f)?$/u.test(
      command.slice(Math.max(0, index - 4), index),
    );
    if (!(SHAPES_TEXT.test(found) && followsEmoji)) return codePoint(found);
  }
  return undefined;
}

function spellOut(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? `^${String.fromCharCode(code + 0x40)}` : `<${codePoint(character)}>`;
}

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** `JSON.stringify` leaves DEL, C1 controls, and bidirectional and other invisible characters as they are. */
export function printableJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => found.replace(/./gs, escapeUnit));
}
