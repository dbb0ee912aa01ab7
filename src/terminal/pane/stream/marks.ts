/** One line of the hooks' format, from a record file or a mark: `1;KIND;ID;TURN;FIELD;...`. */
export interface Mark {
  kind: string;
  /** Names the shell, or the one run that asked for this mark. */
  id: string;
  turn: number;
  fields: string[];
}

const OPENING = Buffer.from('\x1b]7701;');
const ESC = 0x1b;
const BEL = 0x07;
const MAX_MARK_BYTES = 32 * 1024;

export function parseMark(line: string): Mark | undefined {
  const [version, kind, id, turn = '', ...fields] = line.split(';');
  if (version !== '1' || !kind || !id || !/^\d+$/.test(turn)) return undefined;
  return { kind, id, turn: Number(turn), fields };
}

/** The hooks escape `%`, `;`, newline and tab in each field. */
export function decodeField(field = ''): string {
  return field.replace(/%(25|3B|0A|09)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** A format for printf, in any shell, that prints a mark with that many fields. Its echo holds no real escape. */
export function markFormat(kind: string, id: string, fieldCount = 0): string {
  return `'\\033]7701;1;${kind};${id};0${';%s'.repeat(fieldCount)}\\007'`;
}

/** Splits a pane's bytes into marks and the rest, however they are chunked. */
export class MarkScanner {
  private held: Buffer = Buffer.alloc(0);

  *feed(chunk: Buffer): Generator<Buffer | Mark> {
    const bytes = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    let given = 0;
    let holdFrom = bytes.length - unfinishedOpening(bytes);
    for (let start = bytes.indexOf(OPENING); start >= 0; start = bytes.indexOf(OPENING, start + 1)) {
      const body = start + OPENING.length;
      const end = firstControl(bytes, body);
      if (end - body > MAX_MARK_BYTES) continue;
      if (end === bytes.length) holdFrom = start;
      if (bytes[end] !== BEL) continue;
      if (start > given) yield bytes.subarray(given, start);
      given = end + 1;
      const mark = parseMark(bytes.toString('utf8', body, end));
      if (mark) yield mark;
    }
    this.held = Buffer.from(bytes.subarray(holdFrom));
    if (holdFrom > given) yield bytes.subarray(given, holdFrom);
  }
}

function firstControl(bytes: Buffer, from: number): number {
  let index = from;
  while (index < bytes.length && (bytes[index] ?? 0) >= 0x20) index++;
  return index;
}

function unfinishedOpening(bytes: Buffer): number {
  const tail = bytes.subarray(1 - OPENING.length);
  const start = tail.lastIndexOf(ESC);
  const length = tail.length - start;
  return start >= 0 && tail.subarray(start).equals(OPENING.subarray(0, length)) ? length : 0;
}
