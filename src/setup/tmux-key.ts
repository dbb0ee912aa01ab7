import { shippedFile } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { readUserFile } from '../system/read-file.js';
import { Tmux } from '../terminal/tmux.js';
import { startFiles } from './start-files.js';

export const OTHER_KEY = `${shippedFile('docs/tmux.md')} shows how to give panemate another.`;

/** As a config writes it, and as `list-keys` prints it. */
const BINDING_OF_A = /^[ \t]*bind(?:-key)?(?: +(?:-r|-T +prefix|-N +(?:"[^"]*"|'[^']*'|\S+)))* +(['"]?)a\1[ \t]+(.+)/gm;

/** The command that the user has on `prefix a`: on this server, or outside tmux in their config. */
export async function rivalBinding(environment: Environment): Promise<string | undefined> {
  const bindings = environment.TMUX
    ? await new Tmux(environment).run(['list-keys', '-T', 'prefix']).catch(() => '')
    : startFiles('tmux', environment)
        .map((path) => readUserFile(path) ?? '')
        .join('\n');
  const command = [...bindings.matchAll(BINDING_OF_A)].at(-1)?.[2];
  return command?.includes('panemate') ? undefined : command?.trim();
}
