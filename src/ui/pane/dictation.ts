import { messageOf } from '../../core/failure.js';
import { MAX_RECORDING_SECONDS, type Voice } from '../../core/voice.js';
import { clip, widthOf } from '../../text/columns.js';
import { spinnerRow } from '../text/spinner.js';
import type { Theme } from '../text/theme.js';
import type { OwnCommand } from './slash-runner.js';

export interface DictationHandlers {
  onChange(): void;
  onNotice(message: string): void;
  onError(message: string): void;
  /** With no words when it failed or was cancelled. */
  onEnd(words?: string): void;
}

interface Take {
  finish: AbortController;
  cancel: AbortController;
  /** Absent until the first sound has come. */
  sound?: { seconds: number; level: number };
  recordedAt?: number;
}

const METER = '▁▂▃▄▅▆▇█';

/** One recording at a time: its keys, and the row that shows it. */
export class Dictation {
  /** For a terminal or a tmux that keeps Ctrl-S for itself. */
  readonly command: OwnCommand = {
    name: 'listen',
    summary: 'Dictate a request, as Ctrl-S does',
    run: async () => void this.start(),
  };
  private readonly voice: Voice;
  private readonly handlers: DictationHandlers;
  private take: Take | undefined;
  /** It ended otherwise than the user asked. An Enter that comes next was to end it, and must not send or approve. */
  private ownsEnter = false;

  constructor(voice: Voice, handlers: DictationHandlers) {
    this.voice = voice;
    this.handlers = handlers;
  }

  get isOn(): boolean {
    return this.take !== undefined;
  }

  get isTranscribing(): boolean {
    return this.take?.recordedAt !== undefined;
  }

  start(): void {
    if (this.take) return;
    const { onChange, onNotice, onError } = this.handlers;
    const take: Take = { finish: new AbortController(), cancel: new AbortController() };
    this.take = take;
    const listening = this.voice.listen({
      finish: take.finish.signal,
      cancel: take.cancel.signal,
      onSound(seconds, level) {
        take.sound = { seconds, level };
        onChange();
      },
      onRecorded(why) {
        take.recordedAt = performance.now();
        if (why) onNotice(why);
        onChange();
      },
    });
    void listening
      .catch((error) => void (take.cancel.signal.aborted || onError(messageOf(error))))
      .then((words) => {
        if (this.take !== take) return;
        this.ownsEnter = !words || !take.finish.signal.aborted;
        this.end(words);
      });
  }

  cancel(): void {
    if (!this.take) return;
    this.take.cancel.abort();
    this.end();
  }

  /** Whether the key was its own. */
  takes(name: string): boolean {
    const { take, ownsEnter } = this;
    this.ownsEnter = false;
    if (!take) return ownsEnter && name === 'enter';
    if (name === 'ctrl+s' || name === 'enter') take.finish.abort();
    else if (name === 'escape' || name === 'ctrl+c') this.cancel();
    else return false;
    return true;
  }

  rows(width: number, theme: Theme): string[] {
    if (!this.take) return [];
    const { sound, recordedAt } = this.take;
    const longest = (rows: string[]): string[] => [
      rows.find((row) => widthOf(row) <= width) ?? clip(' ● mic on', width),
    ];
    if (recordedAt !== undefined) {
      const spinner = spinnerRow('transcribing', performance.now() - recordedAt, width, theme);
      return longest([spinner + theme.dim(' · esc cancels'), spinner]);
    }
    const meter = sound ? METER.charAt(Math.round(sound.level * (METER.length - 1))) : '…';
    const time = `${meter} ${Math.floor(sound?.seconds ?? 0)}/${MAX_RECORDING_SECONDS}s`;
    const [long, short] = ['microphone on', 'mic on'].map((words) => `${theme.red.bold(` ● ${words}`)} ${time}`);
    const [ends, cancels] = [theme.dim(' · enter ends'), theme.dim(' · esc cancels')];
    return longest([`${long}${ends}${cancels}`, `${short}${ends}${cancels}`, `${short}${ends}`, `${short}`]);
  }

  private end(words?: string): void {
    this.take = undefined;
    this.handlers.onEnd(words);
    this.handlers.onChange();
  }
}
