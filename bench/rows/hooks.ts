import { type Bench, type Figure, interleaved, ms, notice } from '../report.js';
import { hangBell } from '../rig/fifo.js';
import { type Home, newHome, which } from '../rig/home.js';
import { faultsOfChildren, HAS_PROC } from '../rig/process.js';
import { loadHooks, type ShellName, Terminal } from '../rig/terminal.js';

const COMMANDS = 200;

export async function hooks({ runs = 15 }: Bench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const shell of ['bash', 'zsh', 'fish'] as const) {
    if (which(shell)) figures.push(...(await hooksOf(shell, runs)));
    else notice(`${shell} is skipped: it is not on the PATH.`);
  }
  return figures;
}

async function hooksOf(shell: ShellName, runs: number): Promise<Figure[]> {
  const [bare, hooked] = [await stopwatch(shell, false), await stopwatch(shell, true)];
  // The hooks make their folder once for a user, and every shell after that finds it.
  const shared = { XDG_RUNTIME_DIR: hooked.terminal.home.folder };
  const starts = { bare: 0, hooked: 0 };
  async function timed(watch: Stopwatch, side: keyof typeof starts, keys: string): Promise<number> {
    const { took, startedProcess } = await watch.time(keys);
    if (startedProcess) starts[side]++;
    return took;
  }
  async function load(): Promise<number> {
    const fresh = await stopwatch(shell, false, shared);
    const took = await timed(fresh, 'hooked', `${loadHooks(shell)}; `);
    fresh.terminal.close();
    return took;
  }
  const commands = 'true\r'.repeat(COMMANDS);
  const trials = {
    without: () => timed(bare, 'bare', commands),
    with: () => timed(hooked, 'hooked', commands),
    nothing: () => timed(bare, 'bare', 'source /dev/null; '),
    load,
  };
  const times = await interleaved(trials, runs);
  const [without, withHooks] = [times.without / COMMANDS, times.with / COMMANDS];
  const figures = [
    {
      what: `${shell} hooks, added to a command`,
      measured: `${ms(withHooks)}; without ${ms(without)}`,
      result: withHooks - without,
      limit: 0.3,
      unit: 'ms',
    },
    {
      what: `${shell} hooks, to load`,
      measured: `${ms(times.load)}; an empty file ${ms(times.nothing)}`,
      result: times.load - times.nothing,
      limit: 5,
      unit: 'ms',
    },
  ];
  const processes = {
    what: `${shell} hooks, runs that started a process`,
    measured: `${starts.hooked}; without ${starts.bare}`,
    result: starts.hooked - starts.bare,
    limit: 0,
    unit: '',
  };
  return HAS_PROC ? [...figures, processes] : figures;
}

interface Stopwatch {
  terminal: Terminal;
  time(keys: string): Promise<{ took: number; startedProcess: boolean }>;
}

async function stopwatch(shell: ShellName, withHooks: boolean, env: Home['env'] = {}): Promise<Stopwatch> {
  const home = newHome({}, env);
  const bell = hangBell(home);
  const terminal = await Terminal.start(home, shell, { hooks: withHooks });
  const pid = Number(terminal.tmux('display-message', '-p', '#{pane_pid}'));
  const faults = (): number => (HAS_PROC ? faultsOfChildren(pid) : 0);
  await terminal.enter('true');
  return {
    terminal,
    async time(keys) {
      const before = faults();
      // Drawing the typed line is no part of the time.
      const [first, ...rest] = `${keys}echo >bell`.split('\r');
      terminal.type(first ?? '');
      await terminal.settle();
      const startedAt = terminal.type(`\r${rest.map((line) => `${line}\r`).join('')}`);
      const took = (await bell.next()) - startedAt;
      return { took, startedProcess: faults() > before };
    },
  };
}
