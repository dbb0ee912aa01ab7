import { setTimeout as pause } from 'node:timers/promises';
import type { FeatureContext } from '../../agent/feature.js';
import { Failure } from '../../core/failure.js';
import type { Listening } from '../../core/voice.js';
import type { PaneSet } from '../../terminal/pane/pane-set.js';
import { isInSight } from '../../terminal/tmux-alert.js';
import { findDictationParts } from './readiness.js';
import { record } from './record.js';
import { SAMPLE_RATE } from './sound.js';
import { transcribe } from './transcribe.js';

const LOOK_MS = 1000;
const OUT_OF_SIGHT = 'The recording ended when the pane went out of sight.';
const ALLOW = 'Allow your terminal under Privacy & Security, Microphone.';

/** See `Voice.listen`. */
export async function dictate(controls: Listening, context: FeatureContext): Promise<string> {
  const { conversation, settings, environment, panes } = context;
  conversation.refreshSettings();
  const { recorders, whisper, model } = findDictationParts(settings.voice, environment);
  const [unseen, recorded] = [new AbortController(), new AbortController()];
  if (panes)
    leavesSight(panes, recorded.signal).then(
      () => unseen.abort(),
      () => {},
    );
  const finish = AbortSignal.any([controls.finish, unseen.signal]);
  const { samples, why } = await record(recorders, { ...controls, finish }, environment).finally(() =>
    recorded.abort(),
  );
  controls.onRecorded(unseen.signal.aborted ? OUT_OF_SIGHT : why);
  const { language } = settings.voice;
  const words = await transcribe(samples, { whisper, model, language, environment, cancel: controls.cancel });
  if (words) return words;
  if (samples.length < SAMPLE_RATE || samples.some(Boolean)) throw new Failure('failed', 'No speech was heard.');
  const cure = process.platform === 'darwin' ? ALLOW : 'See whether it is muted.';
  throw new Failure('failed', 'No speech was heard: the microphone is wholly silent.', { cure });
}

/** Only the pane shows that the microphone is on. */
async function leavesSight(panes: PaneSet, signal: AbortSignal): Promise<void> {
  for (let wasSeen = false; ; await pause(LOOK_MS, undefined, { signal })) {
    const isSeen = await isInSight(panes);
    if (wasSeen && !isSeen) return;
    wasSeen = isSeen;
  }
}
