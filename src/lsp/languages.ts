import { dirname, extname, join } from 'node:path';
import { realPath, textAt } from '../system/names.js';

export interface ServerKind {
  program: string;
  args: string[];
  /** Tells by files alone, and runs nothing. */
  fits?(file: string): boolean;
  options?: object;
  /** It has no request for a file's errors, but passes one on to tsserver. */
  wrapsTsserver?: boolean;
}

export interface Language {
  name: string;
  /** The protocol's name for each extension. */
  ids: Record<string, string>;
  /** The first that is installed is used. */
  servers: ServerKind[];
  install: string;
  /** A server works in the nearest folder with one of these, or else in the project's root. An earlier list wins. */
  tops: string[][];
  /** A server starts anew when a file with such a name has changed. */
  settings: RegExp;
}

export const LANGUAGES: readonly Language[] = [
  {
    name: 'TypeScript',
    ids: {
      '.ts': 'typescript',
      '.mts': 'typescript',
      '.cts': 'typescript',
      '.tsx': 'typescriptreact',
      '.js': 'javascript',
      '.mjs': 'javascript',
      '.cjs': 'javascript',
      '.jsx': 'javascriptreact',
    },
    servers: [
      { program: 'tsc', args: ['--lsp', '--stdio'], fits: isNativeTypeScript },
      {
        program: 'typescript-language-server',
        args: ['--stdio'],
        options: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
        wrapsTsserver: true,
      },
    ],
    install: 'npm install -g typescript@7',
    tops: [],
    settings: /^(?:[tj]sconfig.*|package)\.json$/,
  },
  {
    name: 'Python',
    ids: { '.py': 'python', '.pyi': 'python' },
    servers: [
      { program: 'pyright-langserver', args: ['--stdio'] },
      { program: 'basedpyright-langserver', args: ['--stdio'] },
      { program: 'pylsp', args: [] },
    ],
    install: 'npm install -g pyright',
    tops: [['pyrightconfig.json', 'pyproject.toml', 'setup.py']],
    settings: /^(?:pyrightconfig\.json|pyproject\.toml|setup\.cfg)$/,
  },
  {
    name: 'Go',
    ids: { '.go': 'go' },
    servers: [{ program: 'gopls', args: [], options: { pullDiagnostics: true } }],
    install: 'go install golang.org/x/tools/gopls@latest',
    tops: [['go.work'], ['go.mod']],
    settings: /^(?:go\.(?:mod|sum|work)|modules\.txt)$/,
  },
];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ ids }) => extname(path) in ids);
}

/** Before version 7, tsc is no server. npm links to the package's program, and pnpm puts a script beside the package. */
function isNativeTypeScript(file: string): boolean {
  const packages = [dirname(dirname(realPath(file) ?? file)), join(dirname(file), '../typescript')];
  const versions = packages.map((at) => /"version": *"(\d+)/.exec(textAt(join(at, 'package.json'), 100_000))?.[1]);
  return Number(versions.find(Boolean)) >= 7;
}
