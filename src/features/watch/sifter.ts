import { StringDecoder } from 'node:string_decoder';
import { readLine, shapeOf } from '../../terminal/output/condense/line-kinds.js';
import { isErrorLine } from '../../terminal/output/error-lines.js';
import { renderLine } from '../../terminal/output/render.js';

/** Lines that differ only in their numbers, ids and names. */
export interface LineKind {
  example: string;
  count: number;
  /** It tells of an error, or holds a word of the goal. */
  isUrgent: boolean;
  seenAt: number;
  /** After this long unseen it is news again. */
  restMs: number;
}

/** A line of a new kind, with those around it. */
export interface Finding {
  kind: LineKind;
  before: string[];
  after: string[];
}

const MAX_KINDS = 1000;
const MAX_LINE_LENGTH = 1200;
const MAX_OPEN_LENGTH = 8192;
const MAX_FINDINGS = 12;
const AROUND = { before: 2, after: 6 };
const FIRST_REST_MS = 60_000;
/** A word that has had this many values, all else being equal, is a name. */
const MAX_VARIANTS = 3;
/** Only so many of the first words are tried as names. */
const MAX_WORDS = 40;
const SERVER_ERROR =
  /(?:" |\| |\bCompleted |\bHTTP\S* |\bstatus\w*\W{1,3}|\b(?:GET|POST|PUT|PATCH|DELETE) \S+ )(5\d\d)\b/;
const GRAVE =
  /\b(?:warn(?:ing)?|crit|emerg|alert|oom\w*|deadlock|timeout|segfault|severe|crash\w*|unhandled|uncaught|exit\w* with \w+ [1-9]\d*)\b/i;
/** Loggers' own signs: zerolog's, klog's, pino's, and the system's error codes. */
const GRAVE_SIGN =
  /\b(?:ERRO?R?|FTL|WRN|PNC|E(?:CONN|NO|ADDR|ACCES|PIPE|MFILE)[A-Z]*)\b|^[EFW]\d{4} |\[[EFW]\]|"level":[456]0\b/;
const ERROR_CODE = /\b(?:E|TS|ORA-|SQLSTATE\W)\d{3,5}\b(?! \d\d:)/;
const FILLER =
  /^(?:tell|when|whenever|know|what|that|this|there|with|from|about|watch|look|anything|something|happens?|shows?|appears?|goes|gets|please|notify|lines?|logs?|output)$/;

/** Sorts a stream's lines into kinds, in bounded memory, and keeps the first of each new one. It has no timer. */
export class Sifter {
  lines = 0;
  private readonly stems: string[];
  private readonly onRepeat: (kind: LineKind) => void;
  /** Apart, so that chatter never pushes an error out. The oldest goes first. */
  private readonly kinds = { urgent: new Map<string, LineKind>(), plain: new Map<string, LineKind>() };
  private readonly variants = new Map<string, { count: number; kind: LineKind }>();
  private readonly decoder = new StringDecoder();
  private found: Finding[] = [];
  private recent: string[] = [];
  private open = '';

  constructor(goal: string, onRepeat: (kind: LineKind) => void) {
    const words = goal.toLowerCase().match(/\p{L}{4,}|\d{3,}/gu) ?? [];
    this.stems = words
      .filter((word) => !FILLER.test(word))
      .map((word) => word.replace(/(?<=.{4})(?:ing|e[sd]|s)$/, ''));
    this.onRepeat = onRepeat;
  }

  get findings(): readonly Finding[] {
    return this.found;
  }

  /** The commonest first. */
  get urgentKinds(): LineKind[] {
    return [...new Set(this.kinds.urgent.values())].sort((one, other) => other.count - one.count);
  }

  feed(chunk: Buffer, now: number): void {
    const lines = (this.open + this.decoder.write(chunk)).split('\n');
    this.open = (lines.pop() ?? '').slice(-MAX_OPEN_LENGTH);
    for (const line of lines) this.take(line, now);
  }

  /** For output that has come to rest: its last line may have no end, as a question has none. */
  flush(now: number): void {
    this.take(this.open, now);
    this.open = '';
  }

  /** Nothing that one command printed may be told with the next, which is how a private one stays so. */
  endCommand(): void {
    [this.found, this.recent, this.open] = [[], [], ''];
  }

  settle(told: readonly Finding[]): void {
    this.found = this.found.filter((finding) => !told.includes(finding));
  }

  private take(raw: string, now: number): void {
    const text = renderLine(raw.slice(0, MAX_OPEN_LENGTH)).trimEnd().slice(0, MAX_LINE_LENGTH);
    if (!/[\p{L}\p{N}]/u.test(text)) return;
    this.lines++;
    const kind = this.kindOf(text, now);
    const isBack = kind.isUrgent && now - kind.seenAt > kind.restMs;
    if (isBack) kind.restMs *= 2;
    kind.seenAt = now;
    kind.count++;
    for (const { after } of this.found) if (after.length < AROUND.after) after.push(text);
    if (kind.count === 1 || isBack)
      this.keep({ kind: Object.assign(kind, { example: text }), before: this.recent, after: [] });
    else if (kind.isUrgent) this.onRepeat(kind);
    this.recent = [...this.recent, text].slice(-AROUND.before);
  }

  /** When there is no room, old chatter goes first, and then the errors in the middle. */
  private keep(finding: Finding): void {
    this.found = [...this.found.filter(({ kind }) => kind !== finding.kind), finding];
    if (this.found.length <= MAX_FINDINGS) return;
    const plainAt = this.found.findIndex(({ kind }) => !kind.isUrgent);
    const [dropped] = this.found.splice(plainAt < 0 ? MAX_FINDINGS / 2 : plainAt, 1);
    // The next of its kind gets another chance.
    if (dropped?.kind.isUrgent) dropped.kind.seenAt = Number.NEGATIVE_INFINITY;
  }

  private kindOf(text: string, now: number): LineKind {
    const lower = text.toLowerCase();
    const status = SERVER_ERROR.exec(text)?.[1];
    // A shape alone would take `0 failed` for `1 failed`, and status 200 for 500.
    const signs = [
      status,
      isErrorLine(text) && `error${ERROR_CODE.exec(text)?.[0] ?? ''}`,
      GRAVE_SIGN.exec(text)?.[0].replace(/\d{4}/, ''),
      GRAVE.test(text) && 'grave',
      ...this.stems.filter((stem) => lower.includes(stem)),
    ].filter(Boolean);
    const words = shapeOf(text)
      .split(/[\s,:;="'{}()[\]]+/)
      .map((word) => (/[0/@]/.test(word) ? '0' : word));
    const key = `${signs.join()} ${words.join(' ')}`;
    const known = this.kinds.urgent.get(key) ?? this.kinds.plain.get(key);
    if (known) return known;

    const { kind: sort } = readLine(text);
    const isUrgent = sort !== 'library' && (signs.length > 0 || /cause|error|verdict/.test(sort));
    const fresh = { example: text, count: 0, isUrgent, seenAt: now, restMs: FIRST_REST_MS };
    const kind = (isUrgent && this.variantOf(signs.join(), words, fresh)) || fresh;
    remember(this.kinds[isUrgent ? 'urgent' : 'plain'], key, kind, MAX_KINDS);
    return kind;
  }

  private variantOf(signs: string, words: string[], fresh: LineKind): LineKind | undefined {
    if (words.filter((word) => word.length > 1).length <= MAX_VARIANTS) return undefined;
    const frames = words.slice(0, MAX_WORDS).map((_, at) => `${signs} ${words.with(at, '*').join(' ')}`);
    const settled = frames.map((frame) => this.variants.get(frame)).find((seen) => seen && seen.count >= MAX_VARIANTS);
    if (settled) return settled.kind;
    for (const frame of frames) {
      remember(this.variants, frame, { count: (this.variants.get(frame)?.count ?? 0) + 1, kind: fresh }, 4 * MAX_KINDS);
    }
    return undefined;
  }
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value, limit: number): void {
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value as string);
}
