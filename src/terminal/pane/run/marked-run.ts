import { randomBytes } from 'node:crypto';
import type { Mark } from '../stream/marks.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { OutputRecording } from '../stream/recording.js';
import type { Ending } from './supervise.js';

/** One command that stands between a `begin` and a `finish` mark of its own. */
export class MarkedRun {
  readonly nonce = randomBytes(4).toString('hex');
  readonly recording: OutputRecording;
  readonly stop: () => void;
  hasBegun = false;
  finish: Mark | undefined;

  constructor(stream: PaneStream) {
    this.recording = new OutputRecording(stream.pane.columns);
    this.stop = stream.listen({
      bytes: (chunk) => {
        if (this.hasBegun && !this.finish) this.recording.write(chunk);
      },
      mark: (mark) => {
        if (mark.id !== this.nonce) return;
        if (mark.kind === 'begin') this.hasBegun = true;
        else this.finish = mark;
      },
    });
  }

  readonly ending = (): Ending | undefined =>
    this.finish && { state: 'finished', exitCode: Number(this.finish.fields[0]) };
}
