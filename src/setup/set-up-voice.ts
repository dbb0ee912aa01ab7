import { copyFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { lookAtDictation } from '../features/voice/readiness.js';
import { findSpeechModel, speechFolder } from '../features/voice/speech-model.js';
import { OFFLINE_REASON } from '../outbound/outbound.js';
import type { SetupContext } from './context.js';
import { downloadFile } from './download/download-file.js';
import { Refused } from './download/http-get.js';
import { listRepository } from './model/hub.js';

const REPOSITORY = 'ggerganov/whisper.cpp';
const MODEL = 'ggml-base-q8_0.bin';
const BY_HAND = `Fetch https://huggingface.co/${REPOSITORY}/resolve/main/${MODEL} another way, and set \`voice.model\` to that file.`;
const BLOCKED =
  'The file is public, so a proxy or mirror may be blocking it: check `download.huggingface_url` and HTTPS_PROXY.';

/** Offers a speech model if there is none, and says what else dictation lacks. */
export async function setUpVoice(context: SetupContext): Promise<void> {
  const { settings, environment, guide } = context;
  if (!settings.voice.model && !hasModel(context)) {
    if (settings.offline) throw new Failure('failed', `No speech model was downloaded: ${OFFLINE_REASON}. ${BY_HAND}`);
    if (await guide.offer(`Download the speech model ${MODEL} (82 MB) from Hugging Face?`)) {
      await download(context).catch((error) => {
        throw error instanceof Refused ? new Failure('failed', `${error.message}\n${BLOCKED}\n${BY_HAND}`) : error;
      });
    }
  }
  const { detail, cure } = lookAtDictation(environment, settings);
  if (cure) throw new Failure('failed', detail, { cure });
  guide.say(`In the pane, ${detail}.`);
}

function hasModel({ environment }: SetupContext): boolean {
  try {
    return findSpeechModel(undefined, environment) !== undefined;
  } catch {
    return false;
  }
}

async function download(context: SetupContext): Promise<void> {
  const remote = (await listRepository(REPOSITORY, context)).find(({ name }) => name === MODEL);
  if (!remote) throw new Failure('failed', `${REPOSITORY} has no ${MODEL}. ${BY_HAND}`);
  const { path } = await downloadFile(remote, context);
  const folder = speechFolder(context.environment);
  mkdirSync(folder, { recursive: true });
  // The cache may be on another disk, and half a model must never be found.
  copyFileSync(path, join(folder, `.${MODEL}`));
  renameSync(join(folder, `.${MODEL}`), join(folder, MODEL));
  rmSync(path);
  context.guide.say(`It is in ${folder}.`);
}
