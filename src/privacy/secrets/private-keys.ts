import { findingAt, type SecretMatch } from './finding.js';

const MARKER = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,32}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const BODY = /[A-Za-z0-9+/=]{16}/;
/** Leaves room for a line number, a diff's sign or a log's prefix. */
const BODY_LINE = /(?:^|[\s:"'|>-]|\\n)[A-Za-z0-9+/=]{16,}(?:\\n|["',\s])*$/;
const LAST_BODY_LINE = /^[\s\d:+-]{0,16}[A-Za-z0-9+/=]{1,15}\r?$/;
const HEADER_LINE = /^\s*(?:(?:Proc-Type|DEK-Info|Version|Comment):.*)?\r?$/;
const FULL_LINE = /(?<=^\+?|[\s:-])[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?(?=\r?$)/gm;
const LONGEST_KEY = 16_384;
const LONGEST_LINE = 200;

/** PEM blocks of private keys, and what `head` or `tail` left of one. */
export function findPrivateKeys(text: string): SecretMatch[] {
  const markers = [...text.matchAll(MARKER)].map((match) => ({
    begins: match[1] === 'BEGIN',
    start: match.index,
    end: match.index + match[0].length,
  }));
  const findings: SecretMatch[] = [];
  markers.forEach((marker, index) => {
    const [previous, next] = [markers[index - 1], markers[index + 1]];
    let { start, end } = marker;
    if (marker.begins && next && !next.begins && next.start - end < LONGEST_KEY) end = next.end;
    else if (marker.begins) end += bodyAfter(text.slice(end, next?.start));
    else if (previous?.begins && start - previous.end < LONGEST_KEY) return;
    else start -= bodyBefore(text.slice(previous?.end ?? 0, start));
    const value = text.slice(start, end);
    if (BODY.test(value)) findings.push({ start, end, value });
  });
  return findings;
}

/** A key's lines, which can show again without its markers. */
export function linesOfKey(key: string): string[] {
  const body = key.replace(MARKER, '').replace(/\\[nr]/g, '\n');
  return body.match(/(?<![A-Za-z0-9+/=])(?:[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{4,15}(?=\s*$))/g) ?? [];
}

const isBodyLine = (line: string): boolean => BODY_LINE.test(line.slice(-LONGEST_LINE)) || /^[\w+/=]{16,}$/.test(line);

function bodyAfter(rest: string): number {
  const [sameLine = '', ...lines] = rest.split('\n');
  // In JSON or a variable the whole key is on one line.
  if (BODY.test(sameLine)) return /^[A-Za-z0-9+/=\\ ]*/.exec(sameLine)?.[0].length ?? 0;
  let [length, taken] = [sameLine.length, 0];
  for (const line of lines) {
    length += line.length + 1;
    if (isBodyLine(line)) taken = length;
    else if (taken > 0) return LAST_BODY_LINE.test(line) ? length : taken;
    else if (!HEADER_LINE.test(line.slice(0, LONGEST_LINE))) break;
  }
  return taken;
}

function bodyBefore(lead: string): number {
  const [sameLine = '', ...lines] = lead.split('\n').reverse();
  if (BODY.test(sameLine)) return /^[A-Za-z0-9+/=\\]*/.exec([...sameLine].reverse().join(''))?.[0].length ?? 0;
  let length = sameLine.length;
  for (const [index, line] of lines.entries()) {
    // The last line of the body is short, and in PGP a checksum follows it.
    if (!isBodyLine(line) && !(index < 2 && LAST_BODY_LINE.test(line))) break;
    length += line.length + 1;
  }
  return length;
}

/** Lines of a key that `sed` or `grep` parted from both markers, and the private lines of PuTTY's format. */
export function findKeyBodies(text: string): SecretMatch[] {
  const lines = [...text.matchAll(FULL_LINE)].map(({ 0: line, index }) => findingAt(text, index, index + line.length));
  const runs: SecretMatch[][] = [];
  for (const line of lines.filter(({ value }) => /[G-Z]/.test(value) && /[g-z]/.test(value))) {
    const last = runs.at(-1)?.at(-1);
    const isNext =
      last && line.start - last.end < LONGEST_LINE && /^\r?\n[^\n]*$/.test(text.slice(last.end, line.start));
    if (isNext) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) => {
    const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
    const [before, after] = [
      text.slice(Math.max(0, start - LONGEST_LINE), start),
      text.slice(end, end + 2 * LONGEST_LINE),
    ];
    const isNamed = /Private-Lines: \d+\s+$/.test(before);
    // Under any marker it is a certificate or the like, or else a key that has been found.
    if (!isNamed && (run.length < 2 || /-BEGIN |Public-Lines/.test(before) || /-END /.test(after))) return [];
    const last = /^\r?\n[\s\d:]{0,16}([A-Za-z0-9+/]{2,70}={0,2})$/dm.exec(after);
    const span =
      last?.index === 0 && /=$|^(?:.{4})+$/.test(last[1] ?? '') && !/^[a-z]+$/.test(last[1] ?? '') && last.indices?.[1];
    return span ? [...run, findingAt(text, end + span[0], end + span[1])] : run;
  });
}
