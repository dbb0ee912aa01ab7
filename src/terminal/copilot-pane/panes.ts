import { Failure } from '../../core/failure.js';
import type { Tmux } from '../tmux.js';
import { assertSupported, isNoServer } from '../tmux-version.js';
import { type Command, runTogether } from './commands.js';

/** All that is known of copilots lives in tmux's pane options, and so goes when the panes do. Unset is ''. */
const FIELDS = {
  id: 'pane_id',
  tty: 'pane_tty',
  dead: 'pane_dead',
  active: 'pane_active',
  window: 'window_id',
  windowZoomed: 'window_zoomed_flag',
  layout: 'window_layout',
  /** On a target: the address of its driver. */
  driver: '@panemate_driver',
  /** On a driver's pane: the pane it serves. */
  target: '@panemate_target',
  /** On a pane that panemate opened: `shown`, `hidden`, or `failed` while it holds its driver's last words. */
  state: '@panemate_state',
  /** On a pane whose driver is starting: the address of the opener. */
  opener: '@panemate_opener',
  /** The flags that the driver was started with, in hex. */
  flags: '@panemate_flags',
  /** The pane to zoom again when the copilot leaves. */
  zoomed: '@panemate_zoomed',
  /** The copilot's size when it was hidden, as `COLUMNSxROWS`. */
  size: '@panemate_size',
  /** On the server: the process that is opening, showing or hiding a copilot. */
  lock: '@panemate_lock',
} as const;

export type PaneInfo = Record<keyof typeof FIELDS, string>;

export interface PaneLayout {
  /** The pane that was asked for. */
  pane: PaneInfo;
  folder: string;
  panes: PaneInfo[];
}

const FORMAT = Object.values(FIELDS)
  .map((variable) => `#{${variable}}`)
  .join(' ');
const LIST: Command = ['list-panes', '-a', '-F', FORMAT];

export async function listPanes(tmux: Tmux): Promise<PaneInfo[]> {
  return (await tmux.run(LIST)).split('\n').map(parsePane);
}

/** Finds a pane by any name that tmux knows (the current one if none), and lists all. `before` must print nothing. */
export async function survey(
  tmux: Tmux,
  name: string | undefined,
  before: readonly Command[] = [],
): Promise<PaneLayout> {
  const place = name === undefined ? [] : ['-t', name];
  const reply = await runTogether(tmux, [
    // display-message accepts a pane that is absent, and this does not. It prints one line.
    ['capture-pane', '-p', '-S', '0', '-E', '0', ...place],
    ...before,
    LIST,
    ['display-message', '-p', ...place, 'found #{version} #{pane_id} #{pane_current_path}'],
  ]).catch((error: unknown) => {
    throw explained(error, name);
  });
  const [, list = '', version = '', id, folder = ''] = /^[^\n]*\n(.*?)\nfound (\S*) (%\d+) (.*)$/s.exec(reply) ?? [];
  assertSupported(version);
  const panes = list.split('\n').map(parsePane);
  const pane = panes.find((candidate) => candidate.id === id);
  if (!pane) throw absent(name);
  return { pane, folder, panes };
}

function parsePane(line: string): PaneInfo {
  const values = line.split(' ');
  return Object.fromEntries(Object.keys(FIELDS).map((field, index) => [field, values[index] ?? ''])) as PaneInfo;
}

function explained(error: unknown, name: string | undefined): unknown {
  if (!(error instanceof Failure)) return error;
  if (/can't find|no current/.test(error.message)) return absent(name);
  if (isNoServer(error)) {
    return new Failure('failed', 'tmux is not running. Run `panemate` with no --target, outside tmux, to start it.');
  }
  return error;
}

function absent(name: string | undefined): Failure {
  const what = name === undefined ? 'no current pane' : `no pane ${name}`;
  return new Failure('failed', `tmux has ${what}. \`tmux list-panes -a\` shows the panes; name one with --target.`);
}
