import { ENVELOPE } from './aliases.js';
import { type Fields, isFields } from './json-value.js';
import type { JsonObserver } from './value-reader.js';
import type { Vocabulary } from './vocabulary.js';

/** A call as it was written, before its name and arguments are checked. */
export interface Draft {
  name: unknown;
  args: unknown;
  /** Arguments given without names, in order. */
  unnamed?: unknown[];
  /** The arguments stood beside the name, as the fields of any record do. */
  flat?: boolean;
  /** It has keys that no call has. */
  foreign?: boolean;
}

/** The calls that a JSON value spells, in any of the shapes that vendors use. */
export function draftsOf(value: unknown, vocabulary: Vocabulary): Draft[] {
  if (Array.isArray(value)) return value.flatMap((item) => draftsOf(item, vocabulary));
  if (!isFields(value)) return [];
  const wrapper = ENVELOPE.wrappers.find((key) => typeof value[key] === 'object' && value[key] !== null);
  const nameKeys = ENVELOPE.names.filter((key) => typeof value[key] === 'string');
  // In `{"tool": "greet", "name": "Ada"}` the name is an argument.
  const nameKey = nameKeys.find((key) => vocabulary.find(String(value[key]))) ?? nameKeys[0];
  const argumentsKey = ENVELOPE.arguments.find((key) => key in value);
  if (nameKey === undefined && wrapper !== undefined) {
    const drafts = draftsOf(value[wrapper], vocabulary);
    return argumentsKey
      ? drafts.map((draft) => (draft.flat ? { name: draft.name, args: value[argumentsKey] } : draft))
      : drafts;
  }
  if (nameKey === undefined) return keyedByTool(value, vocabulary);
  const name = String(value[nameKey]);
  const own = vocabulary.find(name)?.tool.parameters.properties ?? {};
  const rest = Object.entries(value).filter(
    ([key]) => key !== nameKey && (key in own || !ENVELOPE.remarks.includes(key)),
  );
  const foreign = rest.some(([key]) => !vocabulary.knowsKey(key) || (key === 'description' && !(key in own)));
  const isFlat = argumentsKey === undefined || (!isFields(value[argumentsKey]) && rest.some(([key]) => key in own));
  if (isFlat) return [{ name, args: Object.fromEntries(rest), flat: true, foreign }];
  return [{ name, args: value[argumentsKey], foreign }];
}

/** `{"read_file": {"path": "a"}}` */
function keyedByTool(value: Fields, vocabulary: Vocabulary): Draft[] {
  const entries = Object.entries(value);
  const fits = entries.every(([name, args]) => isFields(args) && vocabulary.find(name)?.byAlias === false);
  return fits ? entries.map(([name, args]) => ({ name, args, flat: true })) : [];
}

/** Decides early whether JSON in prose can be a call, so that data streams to the screen as it comes. */
export class EnvelopeWatcher implements JsonObserver {
  readonly #vocabulary: Vocabulary;
  #named: 'tool' | 'alias' | 'other' | undefined;
  #hasArguments = false;
  #isDescribed = false;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  get isLenient(): boolean {
    return this.#named === 'tool' || (this.#hasArguments && this.#named !== 'other');
  }

  /** Whether what has been read shows a call, should the rest prove unreadable. */
  showsCall(isCut: boolean): boolean {
    if (this.#isDescribed) return false;
    return this.#named === 'tool'
      ? this.#hasArguments || isCut
      : this.#named === 'alias' && this.#hasArguments && isCut;
  }

  allowsKey(key: string): boolean {
    if (key === 'description' && !this.#hasArguments) this.#isDescribed = true;
    if (ENVELOPE.arguments.includes(key)) this.#hasArguments = true;
    if (this.#named === 'tool' || this.#hasArguments || this.#vocabulary.knowsKey(key)) return true;
    if (this.#named || this.#vocabulary.find(key)?.byAlias !== false) return false;
    this.#named = 'tool';
    return true;
  }

  sawString(key: string | undefined, text: string): void {
    if (key === undefined || !ENVELOPE.names.includes(key) || this.#named === 'tool') return;
    const found = this.#vocabulary.find(text);
    if (found) this.#named = found.byAlias ? 'alias' : 'tool';
    else this.#named ??= 'other';
  }
}
