import { existsSync, readFileSync } from 'node:fs';
import { settingsPath } from '../config/paths.js';
import { loadSettings } from '../config/settings.js';
import { fileFailure } from '../files/text-file.js';
import { resolveChoice } from '../models/connect.js';
import { listModels } from '../models/ollama/catalog.js';
import { DEFAULT_MODEL, rankModels } from '../models/ollama/choose.js';
import { connectOllama, ownServer } from '../models/ollama/connect.js';
import { writeWhole } from '../system/write-file.js';
import type { SetupContext } from './context.js';
import { advisedModel, describeFits, describeMachine, measureMachine } from './grade.js';
import { ensureModel } from './model/get-model.js';
import { ensureOllama } from './prepare-machine.js';
import { selfTest } from './self-test.js';

/** Grades the machine, gets Ollama and a model if they are missing, and tries the model. */
export async function setUpModel(wanted: { model?: string; test: boolean }, context: SetupContext): Promise<void> {
  const { settings, environment, guide, signal } = context;
  const choice = resolveChoice({ model: wanted.model }, settings);
  if (choice.provider !== 'ollama')
    return guide.say(`The settings name ${choice.provider}, so no local model is needed.`);

  const server = ownServer(settings);
  const machine = await measureMachine(environment);
  const { isLocal } = server.address;
  const installed = await listModels(server, 'installed', signal).catch(() => undefined);
  if (isLocal) guide.say(`${describeMachine(machine)}\n${describeFits(installed ?? [], machine)}`);
  await ensureOllama(server, context);

  const hasNone = rankModels(installed ?? (await listModels(server, 'installed', signal)), machine).length === 0;
  const advised = advisedModel(machine);
  const needsSmaller = isLocal && hasNone && advised !== DEFAULT_MODEL && settings.download.source !== 'huggingface';
  await ensureModel(server, choice.model ?? (needsSmaller ? advised : undefined), context);

  const model = await connectOllama({ settings, environment, model: choice.model }, signal);
  if (wanted.model && wanted.model !== settings.model) await offerToKeep(wanted.model, context);
  else guide.say(`panemate will use ${model.name}. For another: panemate setup --model NAME`);
  if (wanted.test && !model.destination) await selfTest(model, context);
}

async function offerToKeep(model: string, { environment, guide }: SetupContext): Promise<void> {
  const path = settingsPath(environment);
  const line = `model = ${JSON.stringify(model)}`;
  const saved = loadSettings({ ...environment, PANEMATE_MODEL: undefined, PANEMATE_PROVIDER: undefined });
  const read = (): Buffer => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
  const bytes = read();
  // A key of the top level must come before any section, and nothing may come before a byte order mark.
  const isPlain = (bytes[0] ?? 0) < 0x80 && !bytes.includes('```') && !bytes.includes(0);
  if (saved.model || saved.provider || !isPlain) return guide.say(`To make it your model, set \`${line}\` in ${path}.`);
  if (!(await guide.offer(`Make ${model} your model, in ${path}?`))) return;
  // It is read again, since the user may have edited it while the question stood.
  await writeWhole(path, Buffer.concat([Buffer.from(`${line}\n`), read()]), { isPrivate: !existsSync(path) }).catch(
    (error: unknown) => {
      throw fileFailure('write', path, error);
    },
  );
}
