import { shippedFile } from '../../config/paths.js';
import { type Command, setMark } from './commands.js';
import type { PaneInfo } from './panes.js';
import { parseSize, splitFlags, unzoomedSize } from './placement.js';

export interface Launch {
  /** The driver's whole command line. */
  driver: readonly string[];
  /** The value of the pane's `flags` mark. */
  flags: string;
  folder: string;
  /** Where the driver collects its letter, if it has one. */
  opener?: string;
}

/**
 * The copilot takes its room from the target alone, so tmux gives it back exactly, however the copilot ends.
 * shell/start/first-copilot.sh does the same for the key.
 */
export function start(target: PaneInfo, panes: readonly PaneInfo[], launch: Launch): Command[] {
  return [
    ['split-window', '-t', target.id, ...splitFlags(unzoomedSize(target)), ...paneCommand(launch)],
    ['set-option', '-p', 'remain-on-exit', 'off'],
    // Else the shells of a synchronized window would run each question as a command.
    ['set-option', '-p', 'synchronize-panes', 'off'],
    setMark(undefined, 'target', target.id),
    setMark(undefined, 'state', 'shown'),
    setMark(undefined, 'opener', launch.opener),
    setMark(undefined, 'flags', launch.flags),
    setMark(undefined, 'zoomed', zoomedPane(target, panes)),
    ['select-window', '-t', target.id],
  ];
}

/** Starts a new driver in the pane of one that failed. */
export function restart(copilot: PaneInfo, panes: readonly PaneInfo[], launch: Launch): Command[] {
  return [
    ['respawn-pane', '-k', '-t', copilot.id, ...paneCommand(launch)],
    setMark(copilot.id, 'state', 'shown'),
    setMark(copilot.id, 'opener', launch.opener),
    setMark(copilot.id, 'flags', launch.flags),
    ...focus(copilot, panes),
  ];
}

export function focus(pane: PaneInfo, panes: readonly PaneInfo[]): Command[] {
  const covering = zoomedPane(pane, panes);
  return [
    ...(pane.state && covering && covering !== pane.id ? [setMark(pane.id, 'zoomed', covering)] : []),
    ['select-window', '-t', pane.id],
    ['select-pane', '-t', pane.id],
  ];
}

export function show(copilot: PaneInfo, target: PaneInfo, panes: readonly PaneInfo[]): Command[] {
  return [
    ['join-pane', '-s', copilot.id, '-t', target.id, ...splitFlags(unzoomedSize(target), parseSize(copilot.size))],
    setMark(copilot.id, 'state', 'shown'),
    setMark(copilot.id, 'zoomed', zoomedPane(target, panes)),
  ];
}

/** Parks the copilot in a session of its own, which ends when the copilot leaves it. */
export function hide(copilot: PaneInfo, target: PaneInfo, panes: readonly PaneInfo[]): Command[] {
  const name = `panemate-hidden-${copilot.id.slice(1)}`;
  const session = `=${name}:`;
  const { columns, rows } = unzoomedSize(copilot);
  return [
    ['new-session', '-dE', '-s', name, '-x', String(columns), '-y', String(rows), '/bin/sh', '-c', 'read -r _'],
    ['set-option', '-t', session, 'destroy-unattached', 'off'],
    ['set-option', '-t', session, 'detach-on-destroy', 'off'],
    // A bare `tmux attach` prefers a session that has no client.
    ['set-hook', '-t', session, 'client-attached', `switch-client -t '${target.id}'`],
    ['break-pane', '-d', '-s', copilot.id, '-t', session],
    ['kill-window', '-t', `${session}^`],
    setMark(copilot.id, 'state', 'hidden'),
    setMark(copilot.id, 'size', `${columns}x${rows}`),
    setMark(copilot.id, 'zoomed', undefined),
    ['select-pane', '-t', target.id],
    ...zoomAgain(copilot, panes),
  ];
}

export function close(copilot: PaneInfo, panes: readonly PaneInfo[]): Command[] {
  return [['kill-pane', '-t', copilot.id], ...zoomAgain(copilot, panes)];
}

function zoomAgain(copilot: PaneInfo, panes: readonly PaneInfo[]): Command[] {
  const pane = panes.find(({ id, window }) => id === copilot.zoomed && window === copilot.window);
  return pane ? [['resize-pane', '-Z', '-t', pane.id]] : [];
}

function zoomedPane(inWindowOf: PaneInfo, panes: readonly PaneInfo[]): string | undefined {
  return panes.find((pane) => pane.window === inWindowOf.window && pane.windowZoomed === '1' && pane.active === '1')
    ?.id;
}

/** Given several arguments, tmux runs them with no shell. It would expand a folder given by -c. */
function paneCommand({ folder, driver }: Launch): string[] {
  return ['/bin/sh', shippedFile('shell/start/copilot.sh'), folder, ...driver];
}
