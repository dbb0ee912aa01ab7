import { execFile } from 'node:child_process';
import { basename, delimiter, dirname } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { findProgram } from '../../system/programs.js';
import { SYSTEM_FOLDERS } from './executables.js';
import type { Suspicion } from './finding.js';
import { fishSpellings } from './fish.js';

interface Checker {
  /** Read without running, and with no start-up files. */
  args: string[];
  /** Finds the complaint. The exit status is no guide: `zsh -n` fails `! true`, and bash passes a broken `[[ ]]`. */
  complaint: RegExp;
  /** Node gives a child a socket as its input, which fish 3 takes for a folder. */
  needsPipe?: boolean;
}

const POSIX_COMPLAINT = /^.*?\d+: (.*(?:syntax error|unexpected|conditional).*)/im;

const CHECKERS = new Map<string, Checker>([
  // The user's options are unknown, so the reading that accepts more is taken.
  ['bash', { args: ['--norc', '--noprofile', '-O', 'extglob', '-n'], complaint: POSIX_COMPLAINT }],
  ['sh', { args: ['-n'], complaint: POSIX_COMPLAINT }],
  // zsh also expands some words, and what it says of those depends on variables that it lacks here.
  ['zsh', { args: ['-f', '-n'], complaint: /^.*?: ((?:parse error|unmatched|condition expected).*)/m }],
  [
    'fish',
    {
      args: ['--no-config', '--no-execute'],
      complaint: /^(?:fish|.*\(line \d+\)): (Expected .*|.*(?=\n.*\n *\^))/m,
      needsPipe: true,
    },
  ],
]);

const TIMEOUT_MS = 3000;
const THROUGH_PIPE = 'command -p cat | "$0" "$@"';

/** Asks the user's own shell whether the line parses. Says nothing when that shell cannot be asked. */
export async function checkSyntax(source: string, facts: ShellFacts): Promise<Suspicion[]> {
  const checker = CHECKERS.get(facts.program);
  const shell = checker && shellFile(facts);
  if (!checker || !shell) return [];
  const [file, args] = checker.needsPipe
    ? ['/bin/sh', ['-c', THROUGH_PIPE, shell, ...checker.args]]
    : [shell, checker.args];
  const ask = async (text: string): Promise<string | undefined> => {
    const stderr = await stderrOf(file, args, text, facts);
    return stderr === undefined ? undefined : (checker.complaint.exec(stderr)?.[1] ?? '');
  };

  const complaint = await ask(`${source}\n`);
  if (complaint) {
    const message = `${facts.program} cannot parse this: ${complaint.replace(/(?<=\w)\. .*|\.$/, '')}.`;
    return [{ sure: true, message, help: facts.program === 'fish' ? fishSpellings(source) : undefined }];
  }
  // A shell lets the end of its input close a heredoc, but a prompt would wait. Only an open one swallows a stray `)`.
  if (facts.program !== 'fish' && source.includes('<<') && (await ask(`${source}\n\n)\n`)) === '') {
    const help = 'End it with its delimiter alone on a line, with no spaces around it.';
    return [{ sure: true, message: 'A heredoc is never closed.', help }];
  }
  return [];
}

function shellFile({ program, environment, cwd }: ShellFacts): string | undefined {
  const login = environment.SHELL && basename(environment.SHELL) === program ? [dirname(environment.SHELL)] : [];
  return findProgram(
    program,
    { ...environment, PATH: [environment.PATH, ...login, ...SYSTEM_FOLDERS].join(delimiter) },
    cwd,
  );
}

function stderrOf(shell: string, args: string[], input: string, facts: ShellFacts): Promise<string | undefined> {
  // With nothing else in the environment, BASH_ENV is not read and the messages are in English.
  const env = { HOME: facts.environment.HOME, LC_CTYPE: 'C.UTF-8' };
  return new Promise((resolve) => {
    const options = { env, cwd: '/', timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(shell, args, options, (error, _stdout, stderr) => {
      resolve(error && typeof error.code !== 'number' ? undefined : stderr);
    });
    // A shell stops reading at the first error.
    child.stdin?.on('error', () => {}).end(input);
  });
}
