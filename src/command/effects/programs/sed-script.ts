/** A delimiter inside brackets ends the expression for some seds and not for others, so it is not accepted. */
const expression = (end: string): string =>
  String.raw`(?:\\.|\[\^?\]?(?:\[:\w+:\]|(?!${end}|\[:)[^\]\n])*\]|(?!${end})[^\\[\n])*${end}`;
const text = (end: string): string => String.raw`(?:\\[^]|(?!${end})[^\\\n])*${end}`;

const ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${expression('/')}[IM]*)`;
const END = String.raw`(?=[ \t]*(?:[;}\n]|$))`;
const COMMANDS = [
  String.raw`s(?<s>[^\\\n\w[\]])${expression(String.raw`\k<s>`)}${text(String.raw`\k<s>`)}[gpiImM\d]*${END}`,
  String.raw`y(?<y>[^\\\n\w])(?:${text(String.raw`\k<y>`)}){2}${END}`,
  String.raw`[aic](?:\\[^]|[^\\\n])*`,
  String.raw`[r#][^\n]*`,
  String.raw`[:btT] *\w*${END}`,
  String.raw`[qQ] *\d*${END}`,
  `[dDgGhHlnNpPxz=]${END}`,
  '[{}]',
];
const STEP = String.raw`(?:${ADDRESS}(?: *, *${ADDRESS})? *)?(?:! *)?(?:${COMMANDS.join('|')})[\s;]*`;

/** False for a script with `w` or `e`, and for one that is not understood. */
export function onlyEditsText(script: string): boolean {
  return script.replace(/^[\s;]+/, '').replace(new RegExp(STEP, 'gy'), '') === '';
}
