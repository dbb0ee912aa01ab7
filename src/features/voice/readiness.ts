import { basename } from 'node:path';
import type { Settings } from '../../config/settings-schema.js';
import { Failure } from '../../core/failure.js';
import type { Readiness } from '../../core/readiness.js';
import type { Environment } from '../../core/shell.js';
import { findRecorders, findSpeaker, findWhisper, type Program } from './programs.js';
import { findSpeechModel } from './speech-model.js';

interface DictationParts {
  recorders: Program[];
  whisper: string;
  model: string;
}

/** Its `Failure` names all that is missing, so that the user need not find out one by one. */
export function findDictationParts(voice: Settings['voice'] | undefined, environment: Environment): DictationParts {
  const lacks: Failure[] = [];
  const find = <Part>(look: () => Part): Part | undefined => {
    try {
      return look();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      lacks.push(error);
      return undefined;
    }
  };
  const recorders = find(() => findRecorders(voice?.recorder, environment));
  const whisper = find(() => findWhisper(environment));
  const model = find(() => findSpeechModel(voice?.model, environment));
  if (recorders && whisper && model) return { recorders, whisper, model };
  const cure = [lacks[0]?.cure, ...lacks.slice(1).map(({ message }) => message)].join('\n');
  throw new Failure('failed', lacks[0]?.problem ?? '', { cure });
}

export function lookAtDictation(environment: Environment, settings: Settings | undefined): Readiness {
  return readinessOf(() => {
    const { recorders, model } = findDictationParts(settings?.voice, environment);
    return `Ctrl-S records with ${recorders[0]?.name}, for whisper.cpp and ${basename(model)}`;
  });
}

export function lookAtSpeaking(environment: Environment, settings: Settings | undefined): Readiness {
  return readinessOf(() => `/speak uses ${findSpeaker(settings?.voice.speaker, environment).name}`);
}

function readinessOf(describe: () => string): Readiness {
  try {
    return { detail: describe() };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { detail: error.problem, cure: error.cure };
  }
}
