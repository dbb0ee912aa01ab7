import type { Environment } from '../../core/shell.js';
import { CHECKERS, type SyntaxFault } from './checkers.js';

type Language = keyof typeof CHECKERS;

const MAX_FAULTS = 3;
const MAX_MESSAGE = 200;

/** The first that fits the path. These JSON files may hold comments. */
const BY_PATH: [RegExp, Language | undefined][] = [
  [/\/(?:[tj]sconfig[^/]*|\.?devcontainer|\.eslintrc|(?:\.vscode|code\/user|zed)\/[^/]+)\.json$/, undefined],
  [/\.json$/, 'json'],
  [/\.toml$/, 'toml'],
  [/\.(?:[cm]?js|jsx)$/, 'javascript'],
  [/\.[cm]?ts$/, 'typescript'],
  [/\.tsx$/, 'tsx'],
  [/\.(?:sh|bash|bashrc|bash_profile|bash_aliases|profile)$/, 'bash'],
  [/\.(?:zsh|zshrc|zshenv|zprofile)$/, 'zsh'],
  [/\.fish$/, 'fish'],
  [/\.pyi?$/, 'python'],
  [/\.ya?ml$/, 'yaml'],
  [/\.(?:xml|svg)$/, 'xml'],
  [/\.go$/, 'go'],
];
const INTERPRETERS: Record<string, Language> = {
  sh: 'sh',
  bash: 'bash',
  zsh: 'zsh',
  fish: 'fish',
  python: 'python',
  node: 'javascript',
};

/** The first few syntax errors that `after` has and `before` had not. */
export async function newSyntaxFaults(
  path: string,
  { before, after }: { before?: string; after: string },
  environment: Environment,
): Promise<SyntaxFault[]> {
  const language = languageOf(path, after);
  if (!language) return [];
  // A checker that breaks must not make a finished edit look failed.
  const check = (text: string): Promise<SyntaxFault[] | undefined> =>
    CHECKERS[language](text, environment).catch(() => undefined);
  const faults = await check(after);
  if (!faults?.length) return [];
  // Lines move with an edit, so an old error is known by its words.
  const wordsOf = ({ message }: SyntaxFault): string => message.replace(/\d+/g, '');
  const old = ((before?.trim() && (await check(before))) || []).map(wordsOf);
  const isNew = (fault: SyntaxFault): boolean => {
    const index = old.indexOf(wordsOf(fault));
    if (index >= 0) old.splice(index, 1);
    return index < 0;
  };
  return faults
    .filter(isNew)
    .slice(0, MAX_FAULTS)
    .map(({ line, message }) => ({ line, message: message.slice(0, MAX_MESSAGE) }));
}

function languageOf(path: string, text: string): Language | undefined {
  const byPath = BY_PATH.find(([pattern]) => pattern.test(path.toLowerCase()))?.[1];
  const interpreter = /^#!.{0,80}?\b(sh|bash|zsh|fish|python|node)[\d.]*(?:\s|$)/.exec(text)?.[1];
  // A shebang tells which shell a .sh file is for, but node also runs TypeScript.
  return interpreter && (!byPath || byPath === 'bash') ? INTERPRETERS[interpreter] : byPath;
}
