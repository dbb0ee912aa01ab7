import type { FeatureContext } from '../../agent/feature.js';
import { switchModel } from '../../agent/switching.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel, ModelChoice } from '../../core/model.js';
import type { SlashCommand, SlashReply, SlashUi } from '../../core/session.js';
import { forgetKey, keyPrompt, saveKey, serviceForKey } from '../../models/keys.js';
import { fullName } from '../../models/ollama/catalog.js';
import { type ModelRow, overview, rowsOf, serviceRows } from '../../models/overview.js';
import { providerNames } from '../../models/service.js';
import { modelTable } from './model-table.js';

const COMPLETION_MS = 1000;

export function modelCommands(context: FeatureContext): SlashCommand[] {
  const providers = (): string[] => providerNames(context.settings);
  return [
    {
      name: 'model',
      argumentHint: '[PROVIDER] [MODEL]',
      summary: 'Switch to another model, and keep the conversation',
      run: (argument, ui) => (argument ? change(context, argument, ui.signal) : choose(context, ui)),
      complete: () => choicesAtHand(context),
    },
    {
      name: 'models',
      argumentHint: '[PROVIDER]',
      summary: "List your models and providers, or one provider's models",
      run: (argument, { signal }) => list(context, argument, signal),
      complete: providers,
    },
    {
      name: 'connect',
      argumentHint: 'PROVIDER [remove]',
      summary: "Save a provider's key, typed unseen, or remove it",
      run: (argument, ui) => connect(context, argument, ui),
      complete: () => providers().filter((name) => name !== 'ollama'),
    },
  ];
}

async function list(context: FeatureContext, provider: string, signal: AbortSignal): Promise<SlashReply> {
  const rows = await (provider ? rowsOf(provider, context, signal) : overview(context, signal));
  const { current } = context.conversation.models;
  const isCurrent = isRowOf(current);
  const inUse = current && !rows.some(isCurrent) ? `In use: ${current.provider} ${current.name}\n` : '';
  return { text: `${inUse}${modelTable(rows, isCurrent)}\n/model PROVIDER MODEL switches.`, format: 'list' };
}

/** In a low pane the table's first rows, which are the installed models, would be out of sight. */
async function choose(context: FeatureContext, ui: SlashUi & { signal: AbortSignal }): Promise<SlashReply | undefined> {
  const { pick, signal } = ui;
  const rows = pick ? (await overview(context, signal)).filter(({ ready }) => ready) : [];
  if (!pick || rows.length === 0) return list(context, '', signal);
  const labels = modelTable(rows, isRowOf(context.conversation.models.current)).split('\n');
  const options = rows.map(({ provider, model = '' }, at) => ({
    label: labels[at] ?? '',
    value: `${provider} ${model}`.trim(),
  }));
  const chosen = await pick('Models (/models has more)', options);
  return chosen === undefined ? undefined : change(context, chosen, signal);
}

function isRowOf(current: ChatModel | undefined): (row: ModelRow) => boolean {
  return ({ provider, model = '' }) => provider === current?.provider && fullName(model) === fullName(current.name);
}

async function change(context: FeatureContext, argument: string, signal: AbortSignal): Promise<SlashReply> {
  const choice = await readChoice(context, argument, signal);
  signal.throwIfAborted();
  const model = await context.conversation.inTurn((scope) => switchModel(choice, scope));
  if (!model) return { text: 'The model was not changed, and nothing was sent.' };
  return {
    text: `Now talking to ${model.name}, ${model.destination ? `at ${model.destination}` : 'on this machine'}.`,
  };
}

/** One word is a model of Ollama's, unless it is a provider's name and no installed model's: `mistral` can be both. */
async function readChoice(context: FeatureContext, argument: string, signal: AbortSignal): Promise<ModelChoice> {
  const [first = '', model, ...rest] = argument.split(/\s+/);
  if (rest.length > 0) throw new Failure('usage', 'Write /model MODEL, /model PROVIDER, or /model PROVIDER MODEL.');
  if (model) return { provider: first, model };
  if (!providerNames(context.settings).includes(first)) return { model: first };
  const installed = await installedModels(context, signal);
  return installed.some((name) => fullName(name) === fullName(first)) ? { model: first } : { provider: first };
}

async function installedModels(context: FeatureContext, signal: AbortSignal): Promise<string[]> {
  // A stopped Ollama must not keep the user from another provider.
  const rows = await rowsOf('ollama', context, signal).catch(() => []);
  return rows.flatMap(({ model }) => model ?? []);
}

async function choicesAtHand(context: FeatureContext): Promise<string[]> {
  const ready = serviceRows(context).filter(({ ready }) => ready);
  const installed = await installedModels(context, AbortSignal.timeout(COMPLETION_MS));
  return [...installed, ...ready.map(({ provider, model }) => (model ? `${provider} ${model}` : provider))];
}

async function connect(context: FeatureContext, argument: string, ui: SlashUi): Promise<SlashReply> {
  const [provider, ...rest] = argument.split(/\s+/);
  if (!provider)
    return { text: `${modelTable(serviceRows(context))}\n/connect PROVIDER asks for a key.`, format: 'list' };
  const isRemoval = /^(--)?remove$/.test(rest.join(' '));
  if (rest.length > 0 && !isRemoval) {
    throw new Failure('usage', 'Write /connect PROVIDER, and the key is then asked for unseen. Nothing was saved.');
  }
  const service = serviceForKey(provider, context);
  if (isRemoval) return { text: await forgetKey(service, context) };
  const key = await ui.askHidden(keyPrompt(service));
  if (!key) return { text: 'No key was given, so nothing was saved.' };
  const text = await saveKey(service, key, context);
  await context.conversation.inTurn(async ({ vault, thread }) => {
    vault.addKey(key);
    thread.addTools(['above_my_paygrade']);
  });
  return { text };
}
