import { parseCommandLine } from '../../../command/syntax/parse.js';
import type { RunOptions, RunOutcome } from '../../../core/shell.js';
import { type Ending, type PaneJob, supervise } from '../run/supervise.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { OutputRecording } from '../stream/recording.js';
import type { FarHook } from './hook.js';
import { enterLine } from './typing.js';

/** A terminal with no line editor, and busybox's editor, drop what is past about a thousand bytes. */
const MAX_TYPED_BYTES = 900;
const MAX_PASTED_BYTES = 8000;
const QUOTED = /"(?:\\.|[^"\\])*"|\\.|'[^']*'/g;

/** Whether the shell would take the text as one whole command, and change nothing in it, if it were typed as it is. */
export function canGoPlain(command: string, { last, takesPastes }: FarHook): boolean {
  if (Buffer.byteLength(command) > (takesPastes ? MAX_PASTED_BYTES : MAX_TYPED_BYTES)) return false;
  if ((!takesPastes && /[\n\t]/.test(command)) || (!last?.isWide && /[^\t\n -~]/.test(command))) return false;
  if (last?.splitsPastes && command.includes('\n')) return false;
  // At the start of a line, ssh takes `~` for its own: it makes `~` of `~~`, and hangs up at `~.`.
  if (/\n~(?!\/)/.test(command)) return false;
  const exposed = command.includes('\n') ? command : command.replace(QUOTED, (text) => (text[0] === "'" ? '' : text));
  if (/![^\s=]|^\^/m.test(exposed) || /\\\s*$/.test(command)) return false;
  const lines = command.split('\n');
  const heredocEnds = [...exposed.matchAll(/(?<!<)<<(?!<)-?\s*["'\\]?(\w*)/g)].map(([, word]) => word || '\n');
  if (!heredocEnds.every((word) => lines.includes(word))) return false;
  const { errors, comments } = parseCommandLine(command);
  return errors.length === 0 && (last?.program !== 'zsh' || comments.length === 0);
}

/** Types the command as it is. The shell's next prompt tells its end and its status. */
export async function runPlain(
  stream: PaneStream,
  hook: FarHook,
  command: string,
  endingSeen: (recording: OutputRecording) => PaneJob['endingSeen'],
  options: RunOptions,
): Promise<RunOutcome> {
  const { last: shell, prompts, relay, takesPastes } = hook;
  const recording = new OutputRecording(stream.pane.columns);
  let stage: 'typing' | 'entered' | 'printing' | 'begun' = 'typing';
  const stopListening = stream.listen({
    bytes(chunk): void {
      // The echo of Enter ends the typed line.
      const from = stage === 'entered' ? chunk.indexOf('\n') + 1 : 0;
      if (from > 0) stage = 'printing';
      if (stage !== 'typing' && stage !== 'entered' && hook.prompts === prompts) recording.write(chunk.subarray(from));
    },
    mark({ kind }): void {
      if (kind !== 'enter' || stage === 'typing' || stage === 'begun' || hook.prompts > prompts) return;
      stage = 'begun';
      recording.clear();
    },
  });
  function objection(): string | undefined {
    if (options.signal.aborted) return 'the request was withdrawn';
    if (hook.prompts > prompts || hook.hasEntered) return 'something else was entered there just then';
    stage = 'entered';
    return undefined;
  }
  let end: Ending | undefined;
  const stopWaiting = stream.listen({
    mark(): void {
      const { last } = hook;
      if (!last || hook.prompts === prompts) return;
      end ??=
        last.pid === shell?.pid && last.host === shell.host
          ? { state: 'finished', exitCode: last.status }
          : { state: 'shell_gone', reason: `that shell has ended, and the pane is back at ${last.user}@${last.host}` };
    },
  });
  try {
    const reason = await enterLine(stream, command, { relay, isPaste: takesPastes, objection });
    if (reason) return { state: 'busy', reason };
    return await supervise(stream, { recording, ending: () => end, endingSeen: endingSeen(recording) }, options);
  } finally {
    stopListening();
    stopWaiting();
  }
}
