import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { Terminal } from '../one-shot/terminal.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: the start of a sequence whose end has not come yet
const UNFINISHED = /\r$|\x1b(?:\[[0-?]{0,64}|\][^\x07\x1b]{0,2048}\x1b?|[()])?$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: titles and links, of which Node's own pattern misses some
const OPERATING_COMMAND = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;
const OTHER_CONTROLS = /[^\P{Cc}\n\t]/gu;

/** The terminal for a command to run on: it gets the keys, and its output is shown at once, as text only. */
export function withoutEscapes({ input, output }: Terminal): Terminal {
  const decoder = new StringDecoder('utf8');
  let held = '';
  let isMidLine = false;
  function write(chunk: Buffer | string): boolean {
    const all = held + decoder.write(chunk);
    held = UNFINISHED.exec(all)?.[0] ?? '';
    const text = stripVTControlCharacters(all.slice(0, all.length - held.length).replace(OPERATING_COMMAND, ''));
    // A row that would be written over is ended instead.
    const rows = text.replace(/\r+\n/g, '\n').split('\r');
    for (const [at, row] of rows.entries()) {
      const shown = row.replace(OTHER_CONTROLS, '');
      if (!shown) continue;
      output.write(at > 0 && isMidLine ? `\n${shown}` : shown);
      isMidLine = !shown.endsWith('\n');
    }
    return true;
  }
  const get = (_: Terminal['output'], name: string | symbol): unknown => {
    const value: unknown = name === 'write' ? write : Reflect.get(output, name);
    return typeof value === 'function' ? value.bind(output) : value;
  };
  return { input, output: new Proxy(output, { get }) };
}
