import { tmpdir } from 'node:os';
import { messageOf } from '../../../core/failure.js';
import type { Environment, RunOptions, RunOutcome } from '../../../core/shell.js';
import { findProgram } from '../../../system/programs.js';
import { Leftovers } from '../../leftovers/leftovers.js';
import { quotePosix } from '../../subprocess/quoting.js';
import { Pane } from '../pane.js';
import { openFifo } from '../stream/fifo.js';
import { markFormat } from '../stream/marks.js';
import { PaneStream } from '../stream/pane-stream.js';
import { MarkedRun } from './marked-run.js';
import { notStarted, supervise } from './supervise.js';

/** The shell that a scratch pane stands in for. */
export interface Likeness {
  program: string;
  cwd: string;
  environment: Environment;
  aliases: ReadonlyMap<string, string>;
}

const LABEL = 'panemate scratch';
const PATIENCE_MS = 10_000;
/** These describe the pane or the shell process, and the new one has its own. */
const NOT_INHERITED = /^(?:TMUX|TMUX_PANE|PWD|SHLVL|COLUMNS|LINES|_|SHELLOPTS|BASHOPTS|UID|EUID|PPID)$/;
/** The script comes through a named pipe, so no export is in an argument. $2 is its last line. */
const READ_SCRIPT = `s=; while IFS= read -r l && [ "$l" != "$2" ]; do s="$s$l\n"; done <"$1"; eval "$s"`;

/** Runs a command in a new pane below, which closes once all of it has ended. If the wait is given up, it stays. */
export async function runInScratch(
  beside: Pane,
  like: Likeness,
  command: string,
  options: RunOptions,
): Promise<RunOutcome> {
  const fifo = await openFifo(tmpdir(), 'write');
  const lastLine = `# ${fifo.path}`;
  const leftovers = await Leftovers.fromNow();
  let pane: Pane | undefined;
  let stream: PaneStream | undefined;
  let outcome: RunOutcome;
  try {
    const split = ['split-window', '-dv', '-l', '40%', '-PF', '#{pane_id}', '-t', beside.id];
    pane = await Pane.find(
      beside.tmux,
      await beside.tmux.run([...split, '/bin/sh', '-c', READ_SCRIPT, 'sh', fifo.path, lastLine]),
    );
    await pane.attempt(
      ['select-pane', '-t', pane.id, '-T', LABEL],
      ['set-option', '-p', '-t', pane.id, 'synchronize-panes', 'off'],
    );
    stream = await PaneStream.open(pane);
    const run = new MarkedRun(stream);
    stream.flow();
    fifo.socket.write(`${scriptFor(like, command, run.nonce)}\n${lastLine}\n`);
    await stream.until(() => run.hasBegun, PATIENCE_MS);
    outcome = run.hasBegun
      ? await supervise(stream, run, options)
      : notStarted(`no scratch pane started in ${like.cwd}`);
  } catch (error) {
    outcome = { state: 'busy', reason: `no scratch pane could be opened (${messageOf(error)})` };
  }
  fifo.socket.destroy();
  fifo.unlink();
  await stream?.detach();
  if (!pane || (outcome.state === 'still_running' && outcome.opened)) return outcome;
  const leftRunning = await leftovers.ofScript(pane.pid);
  if (outcome.state !== 'still_running') {
    const close = (): Promise<unknown> => pane.attempt(['kill-pane', '-t', pane.id]);
    // Closing the pane would hang up on a job in the background.
    if (leftRunning) void leftRunning.ended.then(close);
    else await close();
  }
  return leftRunning && 'output' in outcome ? { ...outcome, leftRunning } : outcome;
}

function scriptFor({ program, cwd, environment, aliases }: Likeness, command: string, nonce: string): string {
  const exports = Object.entries(environment)
    .filter(([name]) => /^[a-z_]\w*$/i.test(name) && !NOT_INHERITED.test(name))
    .map(([name, value = '']) => `export ${name}=${quotePosix(value)}`);
  // The command was rated by what its aliases mean, so they must mean the same here.
  const definitions = [...aliases].map(([name, value]) => `\\alias -- ${quotePosix(`${name}=${value}`)}`);
  const setUp = program === 'bash' ? ['shopt -s expand_aliases', ...definitions] : definitions;
  const script = program === 'fish' ? command : [...setUp, `eval ${quotePosix(` ${command}`)}`].join('\n');
  const shell = findProgram(program, environment, cwd) ?? `/bin/${program}`;
  return [
    ...exports,
    `export __panemate_script=${quotePosix(script)}`,
    `cd ${quotePosix(cwd)} || exit`,
    `printf '[${LABEL}] %s\\n' ${quotePosix(command)}`,
    'trap : INT',
    // From the first mark on, the command has a process to be followed by.
    `(printf ${markFormat('begin', nonce)}; exec ${quotePosix(shell)} -c 'eval "$__panemate_script"')`,
    'code=$?',
    `printf ${markFormat('finish', nonce, 1)} $code`,
    `printf '\\n[${LABEL}] exit code %s. Enter closes this pane.' $code`,
    'read -r code',
  ].join('\n');
}
