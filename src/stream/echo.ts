import type { ChatRequest } from '../core/model.js';

/** In letters and digits. A reply may quote less than this of its instructions for a reason. */
const MIN_PROMPT_ECHO = 80;
const DESCRIPTION_START = 24;
/** Templates put these before the tools. */
const TEMPLATE_WORDS = ['You are provided with function signatures within', 'You may call one or more functions to'];

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Sees when a model recites its instructions or the schema of its tools, which a small one does to their very end. */
export class EchoWatch {
  readonly #prompt: string;
  readonly #phrases: string[];
  #tail = '';

  constructor({ system, tools }: Pick<ChatRequest, 'system' | 'tools'>) {
    this.#prompt = plain(system);
    // With its key, since an answer may well say what a tool is for.
    const schemas = tools.map(
      ({ name, description }) => `${plain(name)}description${plain(description).slice(0, DESCRIPTION_START)}`,
    );
    this.#phrases = [...schemas, ...TEMPLATE_WORDS.map(plain)];
  }

  isEchoingAfter(text: string): boolean {
    const recent = this.#tail + plain(text);
    this.#tail = recent.slice(-2 * MIN_PROMPT_ECHO);
    if (this.#phrases.some((phrase) => recent.includes(phrase))) return true;
    return recent.length >= MIN_PROMPT_ECHO && this.#prompt.includes(recent.slice(-MIN_PROMPT_ECHO));
  }
}
