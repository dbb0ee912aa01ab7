import { EventEmitter } from 'node:events';
import { Failure } from '../../core/failure.js';
import type {
  CommandRecord,
  Environment,
  FarFiles,
  NotTyped,
  PaneActivity,
  Place,
  ReplLaunch,
  RunOptions,
  RunOutcome,
  Shell,
  ShellFacts,
} from '../../core/shell.js';
import type { Tmux } from '../tmux.js';
import { Pane } from './pane.js';
import { attachPane, type PaneShell } from './pane-shell.js';

export interface PaneListing {
  id: string;
  /** As tmux names it: `session:window.pane`. */
  position: string;
  program: string;
  cwd: string;
  /** Whether it has been added, and so is read. */
  isAdded: boolean;
  /** 2 in the target's window, 1 in its session, and otherwise 0. */
  nearness: number;
  /** In the target's window: where it stands, such as `on the left`. */
  side?: string;
  /** Such as `window 2 (api)`. */
  window: string;
}

interface Events {
  close: [];
  print: [PaneShell, Buffer | undefined];
  leave: [string];
  commandEnd: [CommandRecord];
}

const LISTING =
  '#{pane_id}\t#{@panemate_target}\t#{session_name}:#{window_index}.#{pane_index}\t#{pane_left} #{pane_top} #{session_id} #{window_id} #{window_index} #{?automatic-rename,,#{window_name}}\t#{pane_current_command}\t#{pane_current_path}';

/** A target pane, where commands run, and other panes that are only read. Listeners follow the target. */
export class PaneSet implements Shell {
  readonly tmux: Tmux;
  private readonly added = new Map<string, PaneShell>();
  private readonly events = new EventEmitter<Events>();
  private current: PaneShell;

  private constructor(tmux: Tmux, target: PaneShell) {
    this.tmux = tmux;
    this.current = target;
    this.follow(target);
  }

  static async attach(tmux: Tmux, paneId: string): Promise<PaneSet> {
    return new PaneSet(tmux, await attachPane(tmux, paneId));
  }

  get target(): PaneShell {
    return this.current;
  }

  /** The panes other than the target and copilots. Nothing that they show is read. */
  async list(): Promise<PaneListing[]> {
    const rows = (await this.tmux.run(['list-panes', '-a', '-F', LISTING])).split('\n').map((row) => row.split('\t'));
    const others = rows.filter(([id = '', serves]) => /^%\d+$/.test(id) && id !== this.current.id && !serves);
    const listings = others.map(([id = '', , position = '', layout = '', program = '', cwd = '']) => ({
      id,
      ...whereabouts(layout, rows.find(([id]) => id === this.current.id)?.[3] ?? ''),
      position,
      program,
      cwd,
      isAdded: this.added.has(id),
    }));
    // A window that is linked into two sessions is listed twice.
    return [...new Map(listings.map((listing) => [listing.id, listing])).values()];
  }

  /** With no id, the target. */
  shellOf(id = this.current.id): PaneShell | undefined {
    return id === this.current.id ? this.current : this.added.get(id);
  }

  /** What runs in a pane, in a few words. None of its output is told. */
  async jobIn(id: string): Promise<string> {
    const { nameOfJob } = await import('./observe/job-name.js');
    return Pane.find(this.tmux, id)
      .then(nameOfJob)
      .catch(() => 'closed');
  }

  /** Reads a pane once. */
  async peek(id: string): Promise<PaneActivity[]> {
    const known = this.shellOf(id);
    const shell = known ?? (await attachPane(this.tmux, id));
    try {
      return (await shell.glance()).map((activity) => ({ ...activity, pane: id }));
    } finally {
      if (!known) await shell.detach();
    }
  }

  async add(name: string): Promise<void> {
    const id = await this.resolve(name);
    if (id !== this.current.id && !this.added.has(id)) this.added.set(id, this.follow(await attachPane(this.tmux, id)));
  }

  async remove(name: string): Promise<void> {
    const id = this.added.has(name) ? name : await this.resolve(name);
    const shell = this.added.get(id);
    if (!shell) throw new Failure('usage', `The pane ${name} has not been added. /panes lists the panes.`);
    this.added.delete(id);
    this.events.emit('leave', id);
    await shell.detach();
  }

  /** The old target is no longer read. */
  async retarget(name: string): Promise<void> {
    const id = await this.resolve(name);
    const old = this.current;
    if (id === old.id) return;
    this.current = this.added.get(id) ?? this.follow(await attachPane(this.tmux, id));
    this.added.delete(id);
    this.events.emit('leave', old.id);
    await old.detach();
  }

  onClose(listener: () => void): () => void {
    this.events.on('close', listener);
    return () => this.events.off('close', listener);
  }

  /** For every pane that is read. */
  onPrint(listener: (shell: PaneShell, chunk: Buffer | undefined) => void): () => void {
    this.events.on('print', listener);
    return () => this.events.off('print', listener);
  }

  /** A pane that was read has closed, or been let go. */
  onLeave(listener: (id: string) => void): () => void {
    this.events.on('leave', listener);
    return () => this.events.off('leave', listener);
  }

  onCommandEnd(listener: (record: CommandRecord) => void): () => void {
    this.events.on('commandEnd', listener);
    return () => this.events.off('commandEnd', listener);
  }

  place(): Promise<Place> {
    return this.current.place();
  }

  facts(): Promise<ShellFacts | undefined> {
    return this.current.facts();
  }

  environment(): Promise<Environment | undefined> {
    return this.current.environment();
  }

  replLaunch(): Promise<ReplLaunch | undefined> {
    return this.current.replLaunch();
  }

  lastCommand(): Promise<CommandRecord | undefined> {
    return this.current.lastCommand();
  }

  run(command: string, options: RunOptions): Promise<RunOutcome> {
    return this.current.run(command, options);
  }

  insert(command: string, place: Place): Promise<NotTyped | undefined> {
    return this.current.insert(command, place);
  }

  withFarFiles<Result>(place: Place, signal: AbortSignal, work: (files: FarFiles) => Promise<Result>): Promise<Result> {
    return this.current.withFarFiles(place, signal, work);
  }

  async takeActivity(): Promise<PaneActivity[]> {
    const others = [...this.added].map(async ([pane, shell]) =>
      (await shell.takeActivity()).map((activity) => ({ ...activity, pane })),
    );
    return (await Promise.all([this.current.takeActivity(), ...others])).flat();
  }

  async forget(): Promise<void> {
    await Promise.all([this.current, ...this.added.values()].map((shell) => shell.forget()));
  }

  async detach(): Promise<void> {
    await Promise.all([this.current, ...this.added.values()].map((shell) => shell.detach()));
    this.added.clear();
  }

  private async resolve(name: string): Promise<string> {
    const pane = await Pane.find(this.tmux, name);
    const [serves] = (await pane.describe(['@panemate_target'])) ?? [];
    if (serves) throw new Failure('usage', `The pane ${name} is a copilot. /panes lists the panes that can be read.`);
    return pane.id;
  }

  private follow(shell: PaneShell): PaneShell {
    const isTarget = (): boolean => shell === this.current;
    shell.onPrint((chunk) => this.events.emit('print', shell, chunk));
    shell.onClose(() => this.events.emit('leave', shell.id));
    shell.onCommandEnd((record) => isTarget() && this.events.emit('commandEnd', record));
    shell.onClose(() => (isTarget() ? this.events.emit('close') : this.added.delete(shell.id)));
    return shell;
  }
}

function whereabouts(layout: string, ofTarget: string): Pick<PaneListing, 'nearness' | 'side' | 'window'> {
  const [left, top, session, window, index, ...name] = layout.split(' ');
  const [ownLeft, ownTop, ownSession, ownWindow] = ofTarget.split(' ');
  const [across, down] = [Number(left) - Number(ownLeft), Number(top) - Number(ownTop)];
  const side = across === 0 ? (down < 0 ? 'above' : 'below') : across < 0 ? 'on the left' : 'on the right';
  const title = name.join(' ') && ` (${name.join(' ')})`;
  return {
    nearness: window === ownWindow ? 2 : Number(session === ownSession),
    side: window === ownWindow ? side : undefined,
    window: `window ${index}${title}${session === ownSession ? '' : ' of another session'}`,
  };
}
