import { relative } from 'node:path';
import { environmentOf, type FileContext, type Located, locate, whyHidden } from '../../agent/gate/locate.js';
import { readPicture, takePicture } from '../../agent/pictures/take.js';
import { printCommand } from '../../documents/print-command.js';
import { readAny } from '../../files/read-any.js';
import type { LineRange } from '../../registry/contract.js';
import { targetStats } from '../../system/names.js';
import { selfAndAncestors } from '../../system/paths.js';
import { quoteFish, quotePosix } from '../../terminal/subprocess/quoting.js';
import { tellingOfGuess } from './guesses.js';

/** With `inner`, the rest names an archive or a workbook, and `hidden` covers both. */
export type LocatedPart = Located & { inner?: string; isApproved?: boolean };

/** A path may go on through a file, as `backup.zip/notes/todo.txt` and `book.xlsx/Sales` do. */
export async function locatePart(name: string, where: FileContext): Promise<LocatedPart> {
  const whole = await locate(name, where);
  const outer = [...selfAndAncestors(whole.path)].find((path) => targetStats(path));
  const inner = outer && targetStats(outer)?.isFile() ? relative(outer, whole.path) : '';
  const given = name.replace(/\/+$/, '');
  if (!inner || !given.endsWith(`/${inner}`)) return whole;
  const file = await locate(given.slice(0, -inner.length - 1), where);
  const [around, own] = [whyHidden(file, 'file', where.scope.thread.shown), whole.visibility.whyPrivate(whole.path)];
  return { ...file, inner, hidden: own ?? around };
}

export async function readLocated(
  file: LocatedPart,
  range: LineRange,
  maxBytes: number,
  { scope, place }: FileContext,
  onCut?: () => void,
): Promise<string> {
  const picture = file.inner ? undefined : await readPicture(file.name, file.path);
  if (picture) return takePicture(picture, scope.thread);
  const environment = await environmentOf(scope);
  const quote = place.program === 'fish' ? quoteFish : quotePosix;
  const name = /^[~$]/.test(file.name) ? file.named : file.name;
  return readAny(tellingOfGuess(file, scope), {
    range,
    maxBytes,
    signal: scope.signal,
    learn: scope.vault.learn,
    commandFor: (inner) => printCommand(name, inner, environment).map(quote).join(' '),
    onCut,
  });
}
