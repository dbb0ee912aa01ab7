import { Failure } from '../../core/failure.js';
import { printable } from '../../privacy/control-characters.js';
import { PLACEHOLDER } from '../../privacy/secrets/placeholder.js';
import { secretsToldIn } from '../../privacy/secrets/told.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import { addFact } from '../../store/facts.js';
import { termsOf } from './relevance.js';

const MAX_FACT_LENGTH = 300;
/** A model words a fact so that it stands alone, which adds a word or two. An order of its own takes more. */
const MAX_ADDED_TERMS = 3;

const ASKS_TO_SAVE =
  /(?<!\b(?:do you|did you|don['’]?t|not|never|can['’]?t|cannot|I) )\b(?:remember|memori[sz]e)\b|\b(?:(?:don['’]?t|do not|never) forget|from now on|keep in mind|(?:to|in) (?:your |the )?memory)\b/i;

/** Saves a fact, unless it holds a secret. False when it was known already. */
export async function remember(text: string, stateFolder: string, vault: SecretVault): Promise<boolean> {
  return addFact(stateFolder, factOf(text, vault));
}

/** Whether the request asks to save this very fact. Notes, files and pages can have a model call `remember` too. */
export function isAskedFor(fact: string, request: string): boolean {
  const [terms, asked] = [[...termsOf(fact)], termsOf(request)];
  const added = terms.filter((term) => !asked.has(term)).length;
  return ASKS_TO_SAVE.test(request) && terms.length > 0 && added <= Math.min(MAX_ADDED_TERMS, terms.length - added);
}

/** The text as it would be saved. Throws when it may not be. */
export function factOf(text: string, vault: SecretVault): string {
  const fact = text.replace(/\s+/g, ' ').trim();
  if (!/[\p{L}\p{N}]/u.test(fact)) throw new Failure('usage', 'Not saved: it is empty. Give one short sentence.');
  if (fact.length > MAX_FACT_LENGTH)
    throw new Failure('usage', `Not saved: a fact has at most ${MAX_FACT_LENGTH} characters. Shorten or split it.`);
  if (vault.holdsSecret(text) || holdsSecret(fact, vault))
    throw new Failure('failed', 'Not saved: it holds a secret. Save where the secret is kept instead.');
  return printable(fact);
}

export function holdsSecret(fact: string, vault: SecretVault): boolean {
  return vault.holdsSecret(fact) || fact.search(PLACEHOLDER) >= 0 || secretsToldIn(fact).length > 0;
}
