import { Failure } from '../../core/failure.js';
import type { InputHistory, Session } from '../../core/session.js';
import type { Environment } from '../../core/shell.js';
import type { Voice } from '../../core/voice.js';
import { Alarm } from '../card/alarm.js';
import { runEditor } from '../screen/external-editor.js';
import { type Key, readKeys } from '../screen/keyboard.js';
import { LiveRegion, sizeOf } from '../screen/live-region.js';
import { SPINNER_FRAME_MS } from '../text/spinner.js';
import { type ThemeName, themeFor } from '../text/theme.js';
import type { Copy } from './copy-command.js';
import { Pane } from './pane.js';
import type { OwnCommand } from './slash-runner.js';

export interface PaneOptions {
  session: Session;
  environment: Environment;
  signal: AbortSignal;
  theme?: ThemeName;
  bareLetters?: boolean;
  /** Without it there is no /copy. */
  copy?: Copy;
  commands?: OwnCommand[];
  history?: InputHistory;
  voice?: Voice;
}

const MIN_FRAME_MS = 16;
/** A narrower pane shows the left part of this layout. */
const MIN_WIDTH = 12;

/** Runs the pane on this process's terminal. Resolves when the user leaves or the signal fires, with it restored. */
export function runPane(options: PaneOptions): Promise<void> {
  const { session, environment, signal, theme, bareLetters, copy, history } = options;
  if (signal.aborted) return Promise.resolve();
  const { stdin, stdout } = process;
  const region = new LiveRegion(stdout);
  const look = { theme: themeFor(environment, stdout.isTTY, theme), home: environment.HOME, bareLetters };
  const pane = new Pane(session, look, {
    screen: stdout,
    redraw,
    repaint,
    quit,
    editFile,
    copy,
    history,
    commands: options.commands,
    voice: options.voice,
  });
  const alarm = new Alarm((now) => {
    pane.wake(now);
    drawAt(performance.now());
  });
  let frame: { timer: NodeJS.Timeout; due: number } | undefined;
  let drawnAt = 0;
  let mustRepaint = false;
  /** Unset while another program has the terminal. */
  let releaseKeys: (() => void) | undefined;
  let finish: (() => void) | undefined;

  function layoutWidth(): number {
    return Math.max(MIN_WIDTH, sizeOf(stdout).width);
  }

  function drawAt(due: number): void {
    if (!releaseKeys || (frame && frame.due <= due)) return;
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
    dialog?.drawn(drawnAt);
    alarm.set(dialog?.wakeAt);
    if (pane.isAnimated) drawAt(drawnAt + SPINNER_FRAME_MS);
  }

  const unsubscribe = session.subscribe(({ event }) => {
    pane.apply(event);
    if (event.type === 'look') {
      Object.assign(look.theme, themeFor(environment, stdout.isTTY, event.theme));
      look.bareLetters = event.bareLetters;
      repaint();
    }
    redraw();
  }, 0);

  function takeTerminal(): void {
    const onKey = (key: Key): void => {
      pane.press(key, performance.now());
      // A key does not wait for the next frame.
      drawAt(performance.now());
    };
    releaseKeys = readKeys(stdin, stdout, onKey, () => session.showIntent());
    draw();
  }

  function releaseTerminal(): void {
    if (!releaseKeys) return;
    // Nothing would show that the microphone is on.
    pane.dictation?.cancel();
    clearTimeout(frame?.timer);
    frame = undefined;
    alarm.set(undefined);
    region.close(pane.view.transcript.takeUnprinted(layoutWidth()));
    releaseKeys();
    releaseKeys = undefined;
  }

  async function editFile(path: string): Promise<void> {
    if (!releaseKeys) throw new Failure('failed', 'The terminal is in use by an editor. Close that one first.');
    releaseTerminal();
    try {
      await runEditor(path, environment, signal);
    } finally {
      pane.view.dialog?.lookedAway();
      mustRepaint = true;
      if (finish) takeTerminal();
    }
  }

  function quit(): void {
    const resolve = finish;
    if (!resolve) return;
    finish = undefined;
    unsubscribe();
    signal.removeEventListener('abort', quit);
    stdout.off('resize', repaint);
    pane.close();
    releaseTerminal();
    resolve();
  }

  return new Promise((resolve) => {
    finish = resolve;
    signal.addEventListener('abort', quit);
    // The error listeners stay: on a terminal that has hung up, restoring it fails too, and later.
    stdin.once('end', quit).on('error', quit);
    stdout.on('resize', repaint).on('error', quit);
    takeTerminal();
    session.showIntent();
  });
}
