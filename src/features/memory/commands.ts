import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { FeatureContext } from '../../agent/feature.js';
import { PRIVATE_FOLDER, rulesPath, stateFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import { counted } from '../../core/quantities.js';
import type { SlashCommand, SlashUi } from '../../core/session.js';
import { createFactsFile, factsPath, forgetFacts, listFacts } from '../../store/facts.js';
import { forgetLearntFix, listLearntFixes } from '../../store/learnt-fixes.js';
import { holdsSecret, remember } from './remembering.js';

const ACTIONS = ['add', 'forget', 'edit', 'rules'];
const USAGE = 'Write /memory, or /memory add FACT, forget NUMBER, edit or rules.';
const MAX_LISTED = 40;

/** A fact goes by its number, and a learnt fix by its id. */
interface Item {
  label: string;
  text: string;
  isFix: boolean;
}

export function memoryCommand(context: FeatureContext): SlashCommand {
  return {
    name: 'memory',
    argumentHint: `[${ACTIONS.join('|')}]`,
    summary: 'List or change what is remembered',
    run: async (argument, ui) => ({ text: await act(argument, ui, context) }),
    complete: (prefix) => (prefix ? ACTIONS : []),
  };
}

async function act(argument: string, ui: SlashUi, context: FeatureContext): Promise<string> {
  const { conversation, environment } = context;
  const folder = stateFolder(environment);
  const [, action = '', rest = ''] = /^(\S*)\s*([\s\S]*)$/.exec(argument.trim()) ?? [];
  switch (action.toLowerCase()) {
    case '':
    case 'list':
      return list(folder, rest);
    case 'add':
      return (await remember(rest, folder, conversation.vault)) ? 'Saved.' : 'It was saved already.';
    case 'forget':
      return forget(folder, rest);
    case 'edit':
      return edit(folder, ui, context);
    case 'rules':
      mkdirSync(dirname(rulesPath(environment)), { recursive: true, mode: PRIVATE_FOLDER });
      await ui.editFile(rulesPath(environment));
      return `The rules in ${rulesPath(environment)} hold from your next request.`;
    default:
      throw new Failure('usage', `There is no /memory ${action}. ${USAGE}`);
  }
}

function itemsIn(folder: string): Item[] {
  const fixes = listLearntFixes(folder).toReversed();
  return [
    ...listFacts(folder).map((text, index) => ({ label: String(index + 1), text, isFix: false })),
    ...fixes.map(({ id, summary }) => ({ label: id, text: summary, isFix: true })),
  ];
}

function list(folder: string, words: string): string {
  const items = withWords(itemsIn(folder), words);
  if (items.length === 0)
    return words ? 'Nothing remembered has those words.' : 'Nothing is remembered yet. /memory add FACT saves a fact.';
  return `${describe(items)}\n\n/memory forget takes these numbers, and /memory edit opens ${factsPath(folder)}.`;
}

function describe(items: readonly Item[]): string {
  const section = (title: string, isFix: boolean): string[] => {
    const all = items.filter((item) => item.isFix === isFix);
    const older = all.length > MAX_LISTED ? [`… ${all.length - MAX_LISTED} older. /memory list WORDS finds them.`] : [];
    const rows = all.slice(-MAX_LISTED).map(({ label, text }) => `${label}. ${text}`);
    return rows.length > 0 ? [[title, ...older, ...rows].join('\n')] : [];
  };
  return [...section('Facts', false), ...section('Learnt fixes', true)].join('\n\n');
}

function withWords(items: readonly Item[], words: string): Item[] {
  const wanted = words.toLowerCase().split(/\s+/);
  return items.filter(({ text }) => wanted.every((word) => text.toLowerCase().includes(word)));
}

async function forget(folder: string, argument: string): Promise<string> {
  const doomed = choose(itemsIn(folder), argument);
  const facts = doomed.filter(({ isFix }) => !isFix).map(({ text }) => text);
  if (facts.length > 0) await forgetFacts(folder, facts);
  for (const { label, isFix } of doomed) if (isFix) await forgetLearntFix(folder, label);
  return doomed.map(({ text }) => `Forgot: ${text}`).join('\n');
}

/** By labels, or by words that fit just one. */
function choose(items: readonly Item[], argument: string): Item[] {
  const labels = argument.split(/[\s,.]+/).filter(Boolean);
  if (labels.length === 0) throw new Failure('usage', 'Say which, as in /memory forget 2. /memory lists the numbers.');
  const named = items.filter(({ label }) => labels.includes(label));
  if (named.length === new Set(labels).size) return named;
  const found = labels.every((label) => /^\d+$/.test(label)) ? [] : withWords(items, argument);
  if (found.length === 1) return found;
  if (found.length === 0) throw new Failure('failed', `Nothing was forgotten: ${argument} is not in /memory's list.`);
  throw new Failure('failed', `Several fit, so nothing was forgotten. Give the numbers.\n${describe(found)}`);
}

async function edit(folder: string, ui: SlashUi, { conversation }: FeatureContext): Promise<string> {
  await createFactsFile(folder);
  await ui.editFile(factsPath(folder));
  const facts = listFacts(folder);
  const secret = facts.findIndex((fact) => holdsSecret(fact, conversation.vault)) + 1;
  const warning = secret ? ` Fact ${secret} seems to hold a secret: /memory forget ${secret} removes it.` : '';
  return `The memory has ${counted(facts.length, 'fact')}.${warning}`;
}
