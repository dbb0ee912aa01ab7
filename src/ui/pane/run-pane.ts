import type { Copilot, SlashCommand } from '../../core/copilot.js';
import type { Environment } from '../../core/shell.js';
import type { CardDialog } from '../card/card-dialog.js';
import { QuietTimer } from '../card/quiet-timer.js';
import { readKeys } from '../screen/keyboard.js';
import { LiveRegion, sizeOf } from '../screen/live-region.js';
import { SPINNER_FRAME_MS } from '../text/spinner.js';
import { themeFor } from '../text/theme.js';
import { Pane } from './pane.js';

export interface PaneOptions {
  copilot: Copilot;
  commands: SlashCommand[];
  environment: Environment;
  signal: AbortSignal;
}

const MIN_FRAME_MS = 16;
/** A narrower pane shows the left part of this layout. */
const MIN_WIDTH = 12;

/** Runs the pane on this process's terminal. Resolves when the user leaves or the signal fires, with it restored. */
export function runPane({ copilot, commands, environment, signal }: PaneOptions): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  const { stdin, stdout } = process;
  const region = new LiveRegion(stdout);
  const look = { theme: themeFor(environment, stdout.isTTY), home: environment.HOME };
  const pane = new Pane(copilot, commands, look, { screen: stdout, redraw, repaint, quit });
  const quiet = new QuietTimer(() => {
    drawnDialog?.keyboardIsQuiet();
    draw();
  });
  let drawnDialog: CardDialog | undefined;
  let frame: { timer: NodeJS.Timeout; due: number } | undefined;
  let drawnAt = 0;
  let mustRepaint = false;
  let finish: (() => void) | undefined;

  function layoutWidth(): number {
    return Math.max(MIN_WIDTH, sizeOf(stdout).width);
  }

  function drawAt(due: number): void {
    if (!finish || (frame && frame.due <= due)) return;
    clearTimeout(frame?.timer);
    frame = { timer: setTimeout(draw, Math.max(0, due - performance.now())), due };
  }

  function redraw(): void {
    drawAt(drawnAt + MIN_FRAME_MS);
  }

  function repaint(): void {
    mustRepaint = true;
    redraw();
  }

  function draw(): void {
    const { transcript, dialog } = pane.view;
    clearTimeout(frame?.timer);
    frame = undefined;
    if (mustRepaint) {
      region.wipe();
      transcript.rewind();
      mustRepaint = false;
    }
    region.draw(transcript.takeUnprinted(layoutWidth()), pane.liveRows(layoutWidth(), sizeOf(stdout).height));
    drawnAt = performance.now();
    if (dialog && dialog !== drawnDialog) quiet.restart();
    drawnDialog = dialog;
    if (pane.isAnimated) drawAt(drawnAt + SPINNER_FRAME_MS);
  }

  const unsubscribe = copilot.subscribe((event) => {
    pane.apply(event);
    redraw();
  });
  const releaseKeys = readKeys(stdin, stdout, (key) => {
    if (drawnDialog) quiet.restart();
    pane.press(key);
    redraw();
  });

  function quit(): void {
    const resolve = finish;
    if (!resolve) return;
    finish = undefined;
    clearTimeout(frame?.timer);
    quiet.cancel();
    unsubscribe();
    signal.removeEventListener('abort', quit);
    stdout.off('resize', repaint);
    pane.view.reply.end(true, performance.now());
    region.close(pane.view.transcript.takeUnprinted(layoutWidth()));
    releaseKeys();
    resolve();
  }

  return new Promise((resolve) => {
    finish = resolve;
    signal.addEventListener('abort', quit);
    // The error listeners stay: on a terminal that has hung up, restoring it fails too, and later.
    stdin.once('end', quit).on('error', quit);
    stdout.on('resize', repaint).on('error', quit);
    draw();
  });
}
