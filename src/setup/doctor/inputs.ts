import type { Settings } from '../../config/settings-schema.js';
import { lookAtConverters } from '../../convert/installed.js';
import { messageOf } from '../../core/failure.js';
import type { Readiness } from '../../core/readiness.js';
import type { Environment } from '../../core/shell.js';
import { lookAtBrowser } from '../../features/browser/readiness.js';
import { lookAtDocuments } from '../../features/documents/readiness.js';
import { lookAtLanguageServers } from '../../features/language-servers/readiness.js';
import { lookAtDictation, lookAtSpeaking } from '../../features/voice/readiness.js';
import { lookAtPictures } from '../../pictures/readiness.js';
import { type Check, ok, warning } from './check.js';

/** It lives with the input's own code, is quick and contacts nothing. `settings` is absent when the file is broken. */
type Look = (environment: Environment, settings: Settings | undefined) => Readiness | Promise<Readiness>;

const INPUTS: Readonly<Record<string, Look>> = {
  documents: lookAtDocuments,
  pictures: lookAtPictures,
  'language servers': lookAtLanguageServers,
  dictation: lookAtDictation,
  speaking: lookAtSpeaking,
  converting: lookAtConverters,
  browser: lookAtBrowser,
};

/** panemate works without any of these, so none fails. */
export function checkInputs(environment: Environment, settings: Settings | undefined): Promise<Check[]> {
  return Promise.all(
    Object.entries(INPUTS).map(async ([name, look]) => {
      try {
        const { detail, cure } = await look(environment, settings);
        return { name, ...(cure ? warning(detail, cure) : ok(detail)) };
      } catch (error) {
        return { name, ...warning(messageOf(error), 'Put that right, and run `panemate doctor` again.') };
      }
    }),
  );
}
