import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { decode } from '../system/text.js';

const LANGUAGES: Record<string, string> = {
  TypeScript: '.ts .tsx .mts .cts',
  JavaScript: '.js .jsx .mjs .cjs .vue .svelte',
  Python: '.py',
  Go: '.go',
  Rust: '.rs',
  C: '.c .h',
  'C++': '.cc .cpp .cxx .hpp',
  'C#': '.cs',
  Java: '.java',
  Kotlin: '.kt',
  Scala: '.scala',
  Swift: '.swift',
  Ruby: '.rb',
  PHP: '.php',
  Perl: '.pl .pm',
  Lua: '.lua',
  Elixir: '.ex .exs',
  Dart: '.dart',
  Zig: '.zig',
  Shell: '.sh .bash .zsh .fish',
  SQL: '.sql',
};
const LANGUAGE_BY_EXTENSION = new Map(
  Object.entries(LANGUAGES).flatMap(([language, extensions]) => extensions.split(' ').map((each) => [each, language])),
);

/** Other people's code, which not every project tells git to ignore. */
export const FOREIGN = /(?:^|\/)(?:node_modules|vendor|third_party|\.?venv|__pycache__|site-packages)\//;
export const TEST =
  /(?:^|\/)(?:tests?|spec|__tests__|testdata|fixtures)\/|(?:^|\/)tests?[_.]|(?:[._](?:test|spec)|[a-z]Tests?)\.\w+$/;
const MAX_SOURCE_BYTES = 300_000;

export const languageOf = (path: string): string | undefined => LANGUAGE_BY_EXTENSION.get(extname(path).toLowerCase());

/** Empty for a file that is large, binary or unreadable. */
export async function smallText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_SOURCE_BYTES) return '';
    return decode(await readFile(path))?.text.replace(/\r\n?/g, '\n') ?? '';
  } catch {
    return '';
  }
}
