import { mergeOverlaps, type SecretMatch } from './finding.js';
import { formsOf } from './forms.js';
import { KnownValues, runsOf } from './known-values.js';
import { canonicalPlaceholder, newPlaceholder, PLACEHOLDER } from './placeholder.js';
import { findSecrets } from './recognise.js';
import { spellInCommand } from './shell-quoting.js';
import { surroundingsOf } from './surroundings.js';

export interface Restored {
  text: string;
  /** The placeholders that were replaced. Never the values. */
  restored: string[];
  /** Placeholders that this process did not make. They stay in the text. */
  unresolved: string[];
}

export interface RestoredCommand extends Restored {
  /** Placeholders whose value could turn into syntax where they stand. They stay in the text. */
  unquotable: string[];
}

/** A replacement changes word boundaries and line lengths, which can bring another secret to light. */
const MOST_PASSES = 4;

/** Swaps secrets for placeholders and back. The values live in this object only. */
export class SecretVault {
  readonly #placeholders = new Map<string, string>();
  readonly #values = new Map<string, string>();
  readonly #known = new KnownValues();
  readonly #putOff: (() => void)[] = [];

  constructor(ownKeys: Iterable<string> = []) {
    for (const key of ownKeys) this.addKey(key);
  }

  /** Hides this value from now on, whatever it looks like. */
  addKey(value: string): void {
    for (const line of value.split('\n')) this.#known.add(line.trim());
  }

  /**
   * Call this before a text is cut. Its secrets are then hidden in any part of it, though that lacks a value's name
   * or half of the value. With `shown`, those that cannot be in that part are passed over.
   */
  readonly learn = (whole: string, shown?: string): void => {
    this.#catchUp();
    for (const text of shown === undefined ? [whole] : surroundingsOf(shown, whole))
      this.#learn(text, recognise(text), shown);
  };

  /** Puts learning off until the vault is next used, which a request to a model on this machine need not wait for. */
  beforeNextUse(learn: () => void): void {
    this.#putOff.push(learn);
  }

  redact(text: string): { text: string; count: number } {
    this.#catchUp();
    const result = { text, count: 0 };
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const recognised = recognise(result.text);
      this.#learn(result.text, recognised);
      const known = this.#known.find(result.text).concat(this.#known.findRemnants(result.text));
      const findings = mergeOverlaps(result.text, recognised.concat(outsidePlaceholders(result.text, known)));
      if (findings.length === 0) break;
      result.text = this.#replace(result.text, findings);
      result.count += findings.length;
    }
    return result;
  }

  /** Whether the text holds a secret itself. A placeholder is none. */
  holdsSecret(text: string): boolean {
    this.#catchUp();
    return outsidePlaceholders(text, this.#known.find(text)).length > 0 || recognise(text).length > 0;
  }

  /** For text that no shell reads, such as a file's. */
  restore(text: string): Restored {
    const { unquotable: _, ...restored } = this.#restore(text, (value) => value);
    return restored;
  }

  /** Quotes each value for its place. Run the result only when `unresolved` and `unquotable` are both empty. */
  restoreInCommand(command: string, shell: string): RestoredCommand {
    return this.#restore(command, (value, position) => spellInCommand(value, command, position, shell));
  }

  #catchUp(): void {
    for (const learn of this.#putOff.splice(0)) learn();
  }

  #restore(text: string, spell: (value: string, position: number) => string | undefined): RestoredCommand {
    const [restored, unresolved, unquotable] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const result = text.replace(PLACEHOLDER, (found: string, position: number) => {
      const value = this.#values.get(canonicalPlaceholder(found));
      const spelled = value === undefined ? undefined : spell(value, position);
      if (value === undefined) unresolved.add(found);
      else (spelled === undefined ? unquotable : restored).add(found);
      return spelled ?? found;
    });
    return { text: result, restored: [...restored], unresolved: [...unresolved], unquotable: [...unquotable] };
  }

  #learn(text: string, findings: SecretMatch[], shown?: string): void {
    if (findings.length === 0) return;
    const runs = shown === undefined ? undefined : new Set(runsOf(shown));
    for (const { value, lead } of formsOf(text, findings)) {
      if (!runs || runsOf(lead + value).some((run) => runs.has(run))) this.#known.add(value, lead);
    }
  }

  #replace(text: string, findings: SecretMatch[]): string {
    let [result, position] = ['', 0];
    for (const { start, end, value } of findings) {
      result += text.slice(position, start) + this.#placeholderFor(value);
      position = end;
    }
    return result + text.slice(position);
  }

  #placeholderFor(value: string): string {
    let placeholder = this.#placeholders.get(value);
    if (placeholder) return placeholder;
    do placeholder = newPlaceholder();
    while (this.#values.has(placeholder));
    this.#placeholders.set(value, placeholder);
    this.#values.set(placeholder, value);
    return placeholder;
  }
}

function recognise(text: string): SecretMatch[] {
  return outsidePlaceholders(text, findSecrets(text));
}

function outsidePlaceholders(text: string, findings: SecretMatch[]): SecretMatch[] {
  if (findings.length === 0) return findings;
  const isTaken = new Uint8Array(text.length);
  for (const match of text.matchAll(PLACEHOLDER)) isTaken.fill(1, match.index, match.index + match[0].length);
  const takenBefore = new Uint32Array(text.length + 1);
  isTaken.forEach((taken, index) => {
    takenBefore[index + 1] = (takenBefore[index] ?? 0) + taken;
  });
  return findings.filter(({ start, end }) => takenBefore[start] === takenBefore[end]);
}
