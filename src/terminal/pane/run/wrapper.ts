import { quoteFish, quotePosix } from '../../subprocess/quoting.js';
import { type Mark, markFormat } from '../stream/marks.js';

/** What a shell with no hooks said of itself after its last command. */
export interface ShellReport {
  program: string;
  pid: string;
  user: string;
  host: string;
  cwd: string;
  /** It comes from a hook's mark at the prompt that shows now. */
  isMarked?: true;
}

/** The shell that the command must run in, or one that it must not. */
export type Guard =
  { only: Pick<ShellReport, 'pid' | 'host'> & { cwd?: string } } | { not: Pick<ShellReport, 'pid' | 'host'> };

/** A terminal with no line editor drops what is past about a thousand bytes on a line. */
const PIECE_LENGTH = 400;

/** A line for any shell that runs nothing of the user's. fish reads two backslashes in single quotes as one. */
export function probeLine(nonce: string): string {
  return `printf ${markFormat('probe', nonce, 2)} '\\\\' "$0"`;
}

export function programOfProbe({ fields: [backslashes, name = ''] }: Mark): string {
  return backslashes === '\\' ? 'fish' : programName(name);
}

function programName(argumentZero: string): string {
  return argumentZero.replace(/^.*\/|^-/, '');
}

/**
 * A line that checks the place, prints a mark, runs the command and prints a mark with its status and the new place.
 * Through `eval`, a comment, a trailing `&` or a syntax error cannot take the last mark with it.
 */
export function wrapCommand(command: string, nonce: string, guard: Guard, isFish: boolean): string {
  const quote = isFish ? quoteFish : quotePosix;
  const pid = isFish ? '$fish_pid' : '$$';
  const of = (inner: string): string => (isFish ? `(${inner})` : `"$(${inner})"`);
  // With `.` on the PATH, the folder could supply its own.
  const ofSystem = (inner: string): string => of(isFish ? `/bin/sh -c 'command -p ${inner}'` : `command -p ${inner}`);
  const host = ofSystem('uname -n');
  const word = (text: string): string => {
    const isPlain = /^[ -~]*$/.test(text) && text.length <= PIECE_LENGTH;
    return isPlain
      ? quote(text)
      : of(`printf %b ${pieces(text).map(quote).join('\\\r')}${isFish ? ' | string collect' : ''}`);
  };
  const test =
    'only' in guard
      ? `${pid}:${host}:${guard.only.cwd ? of('pwd -P') : ''} = ${word(`${guard.only.pid}:${guard.only.host}:${guard.only.cwd ?? ''}`)}`
      : `${pid}:${host} != ${word(`${guard.not.pid}:${guard.not.host}`)}`;
  const begin = `printf ${markFormat('begin', nonce)}`;
  const place = `${pid} ${ofSystem('id -un')} ${host} ${of('pwd -P')}`;
  const finish = `printf ${markFormat('finish', nonce, 6)} ${isFish ? '$status fish' : '$? "$0"'} ${place}`;
  // A space keeps a leading dash from being read as an option of eval.
  const text = word(command.startsWith('-') ? ` ${command}` : command);
  // dash needs `command` to outlive a syntax error, and zsh would look for a program named eval.
  const evaluate = isFish ? 'eval' : '$([ "${ZSH_VERSION-}" ] || echo command) eval';
  // After an open quote in `eval`, bash 5.2 misreads its next line unless another `eval` comes first.
  return `[ ${test} ] && ${begin} && ${evaluate} ${text}; ${finish}; eval :`;
}

export function readFinish({ fields }: Mark): { exitCode: number; place: ShellReport } {
  const [status, program = '', pid = '', user = '', host = '', ...cwd] = fields;
  return {
    exitCode: Number(status),
    place: { program: programName(program), pid, user, host, cwd: cwd.join(';') },
  };
}

/** Printable ASCII for `printf %b`: a line editor would act on a tab, and may drop what its locale does not know. */
function pieces(text: string): string[] {
  const result = [''];
  for (const byte of Buffer.from(text)) {
    const character = String.fromCharCode(byte);
    const spelled = /[^ -~]|[\\!']/.test(character) ? `\\0${byte.toString(8).padStart(3, '0')}` : character;
    const last = result.pop() ?? '';
    result.push(...(last.length < PIECE_LENGTH ? [last + spelled] : [last, spelled]));
  }
  return result;
}
