import type { CommandRecord } from '../../../core/shell.js';
import { withoutInnerPrivate } from '../observe/inner-shell.js';
import { WITHHELD } from '../observe/private-lines.js';
import type { Mark } from '../stream/marks.js';
import { findOutput } from './old-output.js';
import { mayHoldPrivateJob } from './private-jobs.js';
import { type CommandNote, commandNote, promptNote } from './records.js';
import { findRepairOutput } from './repair-output.js';
import { isOwnCommand, typedAfterPrompt } from './typed-line.js';

/** How far back the scrollback is searched. */
export const SCROLLBACK_ROWS = 2000;

/** The latest commands that ended with nobody watching, oldest first, with what the screen still shows of them. */
export function backlogOf(
  records: readonly Mark[],
  screen: string,
  limit: number,
  showsPrompt = true,
): CommandRecord[] {
  const prompt = records.findLast(({ kind }) => kind === 'prompt');
  const lines = screen.split('\n');
  const folders = [...new Set(records.filter(({ kind }) => kind === 'prompt').map((mark) => promptNote(mark).cwd))];
  const found: CommandRecord[] = [];
  let hidesLater = false;
  for (const mark of records.toReversed()) {
    if (found.length === limit || !prompt) break;
    if (mark.kind === 'prompt') continue;
    const note = commandNote(mark);
    const isListed = note.listing !== 'private' && note.text !== '';
    if (mark.kind === 'end' && isListed && !isOwnCommand(note.text, note.ownNames)) {
      const laterPrompts = prompt.turn - mark.turn - (showsPrompt ? 0 : 1);
      const shown =
        findRepairOutput(lines, note.text, laterPrompts, folders) ??
        findOutput(lines, note.text, laterPrompts, hidesLater, folders);
      // The screen tells a repeat from a private command, which bash's history cannot.
      const isRepeat = shown?.isWhole && typedAfterPrompt(`${shown.prompt}.`, promptNote(prompt).promptTail) === '.';
      if (note.listing === 'sure' || isRepeat) {
        const before = records.find(({ kind, turn }) => kind === 'prompt' && turn === mark.turn);
        const { privateJobs } = before ? promptNote(before) : note;
        if (!shown) found.unshift(toRecord(note, '', 'missing'));
        else if (mayHoldPrivateJob(shown.output, privateJobs, note.privateJobs))
          found.unshift(toRecord(note, WITHHELD, 'missing'));
        else
          found.unshift(
            toRecord(note, withoutInnerPrivate(note.text, shown.output), shown.isWhole ? 'whole' : 'partial'),
          );
      }
    }
    hidesLater ||= note.listing !== 'sure';
  }
  return found;
}

export function toRecord(note: CommandNote, output: string, outputSeen: CommandRecord['outputSeen']): CommandRecord {
  const { text: command, cwd, exitCode, durationMs } = note;
  return { command, cwd, ...(exitCode === undefined ? {} : { exitCode, durationMs }), output, outputSeen };
}
