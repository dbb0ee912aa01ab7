import { closeSync, openSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dataFolder, homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { namesInFolder, targetStats } from '../../system/names.js';

const MAGIC = 'lmgg';
/** whisper.cpp's folder of models also holds empty ones for its tests, and one that only detects speech. */
const MODEL_NAME = /^(?!for-tests|\.)(?!.*silero).*\.bin$/;
const CURE = 'Run `panemate setup --voice` to download one, or set `voice.model` to a ggml file of whisper.cpp.';

export const speechFolder = (environment: Environment): string => join(dataFolder(environment), 'speech');

/** `chosen` is a file or a folder. Of several, the smallest is taken, which is the quickest. */
export function findSpeechModel(chosen: string | undefined, environment: Environment): string {
  const place = chosen
    ? resolve(homeFolder(environment), chosen.replace(/^~(?=\/|$)/, '.'))
    : speechFolder(environment);
  const isFolder = targetStats(place)?.isDirectory();
  const names = isFolder ? namesInFolder(place).filter((name) => MODEL_NAME.test(name)) : [''];
  const sizeOf = (path: string): number => targetStats(path)?.size ?? 0;
  const files = names.map((name) => join(place, name)).filter((path) => targetStats(path)?.isFile());
  const found = files.sort((a, b) => sizeOf(a) - sizeOf(b)).find(isSpeechModel);
  if (found) return found;
  if (files[0]) throw new Failure('failed', `${files[0]} is not a model of whisper.cpp.`, { cure: CURE });
  if (!chosen) throw new Failure('failed', 'Dictation needs a speech model.', { cure: CURE });
  const cure = 'Correct `voice.model`, or remove it and run `panemate setup --voice`.';
  throw new Failure('failed', `There is no speech model ${isFolder ? 'in' : 'at'} ${place}.`, { cure });
}

function isSpeechModel(path: string): boolean {
  const start = Buffer.alloc(MAGIC.length);
  const file = openSync(path, 'r');
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.toString('latin1') === MAGIC;
}
