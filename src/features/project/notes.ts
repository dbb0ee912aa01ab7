import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Visibility } from '../../command/risk/visibility.js';
import { homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { keptPart } from '../../privacy/secrets/cutting.js';
import { isWithin, selfAndAncestors } from '../../system/paths.js';
import { foldersUpToRoot, projectRoot } from '../../system/project.js';
import { readUserFile } from '../../system/read-file.js';

const MAX_FILE_BYTES = 1024 * 1024;

/** From `cwd` up to the root of its repository. With no repository: up to just below the home folder, or `cwd` alone. */
export function projectFolders(cwd: string, home: string): string[] {
  const upwards = [...selfAndAncestors(cwd)];
  return foldersUpToRoot(cwd) ?? upwards.slice(0, Math.max(1, upwards.indexOf(home)));
}

/**
 * Undefined when there is no such file. A project's file names the `folder` that it belongs to: it is read unasked,
 * so no link may bring in anything from outside that folder's project.
 */
export function readNote(path: string, environment: Environment, folder?: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const leftOut = (why: string): Failure => new Failure('failed', `${path} is left out: ${why}`);
  const real = realpathSync(path);
  const found = statSync(real);
  if (folder && !isProjectsOwn(real, folder, environment))
    throw leftOut("it links to something other than the project's own notes. Copy the text into it.");
  if (!found.isFile()) throw leftOut('it is not an ordinary file.');
  if (found.size > MAX_FILE_BYTES) throw leftOut('it is over 1 MB. Shorten it.');
  const text = readUserFile(real);
  if (text?.includes('\0')) throw leftOut('it is not text. Save it as UTF-8.');
  return text;
}

function isProjectsOwn(real: string, folder: string, environment: Environment): boolean {
  const root = projectRoot(folder, homeFolder(environment)) ?? realpathSync(folder);
  const isPrivate = new Visibility(folder, environment).whyPrivate(real) !== undefined;
  return isWithin(real, root) && !isWithin(real, join(root, '.git')) && !isPrivate;
}

/** The start of a text, up to the end of a line if it can, and then where the rest is. */
export function headOf(text: string, maxBytes: number, path: string, firstLine = 1): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const head = Buffer.from(text)
    .toString('utf8', 0, maxBytes)
    .replace(/\ufffd+$/, '');
  const lineEnd = head.lastIndexOf('\n');
  const kept = lineEnd > head.length / 2 ? head.slice(0, lineEnd + 1) : head;
  return `${keptPart('', kept, text.slice(kept.length)).trimEnd()}\n[It goes on at line ${kept.split('\n').length + firstLine - 1} of ${path}]`;
}
