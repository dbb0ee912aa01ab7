import { basename, delimiter, dirname } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { findProgram } from '../../system/programs.js';
import { runProgram } from '../../system/run.js';
import { SYSTEM_FOLDERS } from './executables.js';
import type { Suspicion } from './finding.js';
import { fishSpellings } from './fish.js';

interface Checker {
  /** Read without running, and with no start-up files. */
  args: string[];
  /** Finds the complaint. The exit status is no guide: `zsh -n` fails `! true`, and bash passes a broken `[[ ]]`. */
  complaint: RegExp;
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

/** Asks the user's own shell whether the line parses. Says nothing when that shell cannot be asked. */
export async function checkSyntax(source: string, facts: ShellFacts): Promise<Suspicion[]> {
  const checker = CHECKERS.get(facts.program);
  const shell = checker && shellFile(facts);
  if (!checker || !shell) return [];
  const { args, needsPipe } = checker;
  const run = { environment: facts.environment, isolated: true, needsPipe, timeoutMs: TIMEOUT_MS };
  const ask = async (text: string): Promise<string | undefined> => {
    const { status, stderr } = await runProgram(shell, args, { ...run, input: text });
    return status === undefined ? undefined : (checker.complaint.exec(stderr)?.[1] ?? '');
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
