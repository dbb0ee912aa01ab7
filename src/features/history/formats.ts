export type ShellName = 'bash' | 'zsh' | 'fish';

export interface Entry {
  command: string;
  /** Absent where the shell keeps none. */
  timeMs?: number;
}

interface Format {
  /** As `blocksFromEnd` takes them. */
  recordStarts: RegExp[];
  decode(bytes: Buffer): string;
  /** The oldest first. */
  parse(text: string): Entry[];
}

/** zsh writes a byte that it uses as a token as this one, and then the byte with its sixth bit flipped. */
const META = 0x83;
const BASH_TIME = /^#(\d{9,11})$/;
const ZSH_TIME = /^: *(\d+):\d+;/;
/** bash marks where a command starts only with `HISTTIMEFORMAT`, which not every shell that writes the file has. */
const MAX_BASH_LINES = 200;
const GOES_ON = /(?:[\\|({]|&&|\b(?:do|then|in))\s*$|<<|^\s*(?:for|while|until|if|case)\b(?!.*\b(?:done|fi|esac)\b)/;

export const FORMATS: Record<ShellName, Format> = {
  bash: { recordStarts: [/\n#\d{9,11}\r?\n/, /\n/], decode: String, parse: parseBash },
  zsh: { recordStarts: [/(?<=[^\\])\n/], decode: unmetafied, parse: parseZsh },
  fish: { recordStarts: [/\n- cmd: /], decode: String, parse: parseFish },
};

function parseBash(text: string): Entry[] {
  const groups: { timeMs?: number; lines: string[] }[] = [{ lines: [] }];
  for (const line of text.split('\n')) {
    const seconds = BASH_TIME.exec(line)?.[1];
    if (seconds) groups.push({ timeMs: Number(seconds) * 1000, lines: [] });
    else groups.at(-1)?.lines.push(line);
  }
  return groups.flatMap(({ timeMs, lines }) =>
    timeMs && lines.length <= MAX_BASH_LINES && isUnfinished(lines[0] ?? '')
      ? { command: lines.join('\n'), timeMs }
      : lines.map((command, index) => ({ command, timeMs: index === 0 ? timeMs : undefined })),
  );
}

function isUnfinished(line: string): boolean {
  return GOES_ON.test(line) || /['"]/.test(line.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, ''));
}

function unmetafied(bytes: Buffer): string {
  if (!bytes.includes(META)) return bytes.toString();
  const plain = Buffer.alloc(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++)
    plain[length++] = bytes[at] === META ? (bytes[++at] ?? 0) ^ 0x20 : (bytes[at] ?? 0);
  return plain.toString('utf8', 0, length);
}

function parseZsh(text: string): Entry[] {
  return text.split(/(?<!\\)\n/).map((record) => {
    const [stamp = '', seconds] = ZSH_TIME.exec(record) ?? [];
    return {
      command: record.slice(stamp.length).replaceAll('\\\n', '\n'),
      timeMs: seconds ? Number(seconds) * 1000 : undefined,
    };
  });
}

function parseFish(text: string): Entry[] {
  return [...text.matchAll(/^- cmd: ([^\n]*)(?:\n +when: (\d+))?/gm)].map(([, escaped = '', seconds]) => ({
    command: escaped.replace(/\\([\\n])/g, (_, letter) => (letter === 'n' ? '\n' : '\\')),
    timeMs: seconds ? Number(seconds) * 1000 : undefined,
  }));
}
