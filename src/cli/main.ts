import { existsSync } from 'node:fs';
import { CommanderError } from 'commander';
import { currentEnvironment, extendPath } from '../config/environment.js';
import { codeOf, messageOf } from '../core/failure.js';
import { printable } from '../privacy/control-characters.js';
import { pathAdditions } from '../setup/programs/program-path.js';
import { allFinished } from '../system/unfinished.js';
import { COMPLETE, completions } from './completion.js';
import { EXIT, exitStatusOf } from './exit-status.js';
import { buildProgram, withDefaultCommand } from './program.js';

async function main(args: string[]): Promise<number> {
  extendPath(pathAdditions(currentEnvironment()));
  let exitStatus: number = EXIT.done;
  const program = buildProgram((status) => {
    exitStatus = status;
  }, withDefaultCommand(args)[0]);
  if (args[0] === COMPLETE) {
    process.stdout.write(await completions(program, args.slice(1)));
    return EXIT.done;
  }
  try {
    await program.parseAsync(withDefaultCommand(args), { from: 'user' });
    return exitStatus;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    process.stderr.write(`panemate: ${printable(folderGone(error) ?? messageOf(error))}\n`);
    return exitStatusOf(error);
  }
}

function folderGone(error: unknown): string | undefined {
  if (codeOf(error) !== 'ENOENT' || (error as NodeJS.ErrnoException).syscall !== 'uv_cwd') return undefined;
  const { PWD = '' } = currentEnvironment();
  const cure = existsSync(PWD) ? 'Enter the new one of that name, with `cd "$PWD"`' : 'Go to another, as with `cd ~`';
  return `The current folder${PWD && `, ${PWD},`} is gone: it was deleted. ${cure}.`;
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}

for (const stream of [process.stdout, process.stderr]) {
  // A reader that has seen enough, as `head` does, is no failure.
  stream.on('error', (error) => {
    if (codeOf(error) === 'EPIPE') process.exit(EXIT.done);
    if (stream === process.stdout) process.stderr.write(`panemate: Cannot write the output (${messageOf(error)}).\n`);
    process.exit(EXIT.failed);
  });
}
void main(process.argv.slice(2)).then(async (exitStatus) => {
  await allFinished();
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  process.exit(exitStatus);
});
