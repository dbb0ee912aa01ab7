import { join } from 'node:path';
import { namesInFolder, statsAt, targetStats } from '../system/names.js';
import { WELL_KNOWN } from './cues.js';
import { looselyNamed } from './loose.js';
import type { Workspace } from './workspace.js';

/** What a request names, in its order. */
export interface Named {
  files: string[];
  folders: string[];
  /** They look like names of files, and nothing has them. */
  missing: string[];
  /** Where it gives no file's name: the one that its words fit. */
  likely?: string;
  /** It also names a file that a model may not see unasked. */
  hasHidden: boolean;
}

const MAX_WORDS = 200;
const WORD = /[^\s"'`,;()<>|=]+/g;
const CLOSING_MARKS = /(?<=[^./])[.:!?]+$|(?<=\/)[.:!?]$|:\d+$/;
const FILE_NAME = /^(?:[\w.~-]*\/)*(?:[\w.-]*\w\.[a-z][a-z\d]{0,5}|\.[a-z]\w{3,})$/i;
const NOT_A_FILE = /^(?:node|next|vue)\.js$|^\w\.\w$|\.(?:com|org|net|io|dev|internal|local)$/i;

export async function namedIn(request: string, workspace: Workspace): Promise<Named> {
  const named: Named = { files: [], folders: [], missing: [], hasHidden: false };
  const here = namesInFolder(workspace.cwd);
  const spaced = here.filter((name) => name.includes(' ') && request.includes(name));
  const rest = spaced.reduce((text, name) => text.replaceAll(name, ' '), request);
  const quoted = [...rest.matchAll(/(["'`])([^"'`\n]* [^"'`\n]*)\1/g)].map(([, , name = '']) => name);
  const words = (rest.match(WORD) ?? []).map((word) => word.replace(/^@/, '').replace(CLOSING_MARKS, ''));

  for (const word of [...new Set([...spaced, ...quoted, ...words])].slice(0, MAX_WORDS)) {
    if (/^[./~]*$|\0/.test(word)) continue;
    const known = WELL_KNOWN.includes(word.toLowerCase()) && here.find((name) => stemOf(name) === word.toLowerCase());
    const given = known ? join(workspace.cwd, known) : workspace.pathOf(word);
    const isFileName = FILE_NAME.test(word) && !NOT_A_FILE.test(word);
    const exists = statsAt(given) !== undefined;
    const path = exists ? given : isFileName ? await workspace.onlyFile(word) : undefined;
    const kind = path && workspace.kindOf(path);
    // A program that was built here is often called by an everyday word.
    if (kind === 'file' && (known || /[./A-Z_]/.test(word))) named.files.push(path as string);
    else if (kind === 'folder') named.folders.push(path as string);
    else if (exists) named.hasHidden ||= kind === undefined && !targetStats(given)?.isDirectory();
    else if (isFileName) named.missing.push(given);
  }
  if (!named.files[0] && !named.hasHidden) named.likely = await looselyNamed(request, workspace);
  return { ...named, files: [...new Set(named.files)], folders: [...new Set(named.folders)] };
}

function stemOf(name: string): string {
  return name.toLowerCase().replace(/^\.|\..*/g, '');
}
