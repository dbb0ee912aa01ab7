import type { CallScope } from '../../agent/scope.js';
import { NEW_ERRORS } from '../../agent/wording/new-errors.js';
import { oneLine } from '../../agent/wording/request.js';
import type { FileEdit } from '../../core/approval.js';
import { onOneLine } from '../../files/listing.js';
import type { Client } from '../../lsp/client.js';
import { languageOf } from '../../lsp/languages.js';
import { type Launch, launchFor } from '../../lsp/launch.js';
import { filesMentioning } from '../../lsp/mentions.js';
import { type FileProblem, namesTouched, newErrors } from '../../lsp/new-errors.js';
import { sourceAt } from '../../lsp/source.js';
import { shownPath } from '../../system/paths.js';
import type { Here, Servers } from './servers.js';

const MAX_SHOWN = 3;
const MAX_MESSAGE = 200;
const MAX_EDITED = 30;
const MAX_NEIGHBOURS = 10;

/** Notes what the files hold, and returns the check to make once they are written. */
export async function beforeEdit(
  changing: readonly string[],
  servers: Servers,
  call: CallScope,
): Promise<() => Promise<string[]>> {
  const paths = call.scope.settings.syntax_check ? changing.filter(languageOf).slice(0, MAX_EDITED) : [];
  const here = paths.length > 0 ? await servers.at(call.place) : undefined;
  const befores = here?.isTrusted ? await Promise.all(paths.map(sourceAt)) : [];
  const check = async (): Promise<string[]> => {
    if (here && !here.isTrusted) servers.hintAtTrust(paths, here);
    if (!here?.isTrusted) return [];
    const afters = await Promise.all(paths.map(sourceAt));
    const edits = afters.flatMap((after, at) =>
      after === undefined ? [] : { path: paths[at] as string, before: befores[at], after },
    );
    return checkEdits(edits, here, servers, call);
  };
  // A server that breaks must not make a finished edit look failed.
  return () => check().catch(() => []);
}

/** Tells the user of the errors that the edits have brought, and returns the lines for the model. */
async function checkEdits(sources: FileEdit[], here: Here, servers: Servers, call: CallScope): Promise<string[]> {
  const { scope } = call;
  const paths = sources.map(({ path }) => path);
  const found: FileProblem[] = [];
  await servers.patiently(scope.signal, (patience) =>
    Promise.all(
      servers.byServer(paths, here).map(({ launch, paths }) => {
        const own = sources.filter(({ path }) => paths.includes(path));
        // The edited files come first, so that their errors are told even if the others take too long.
        const work = async (client: Client): Promise<void> => {
          found.push(...(await newErrors(client, own)));
          const neighbours = await neighboursOf(own, launch, here, patience).catch(() => []);
          if (neighbours.length > 0) found.push(...(await newErrors(client, neighbours, own)));
        };
        return servers.pool.use(launch, work, patience);
      }),
    ),
  );
  // A late server may still add to it.
  const errors = [...found];
  if (errors.length === 0) return [];
  const lines: string[] = [];
  for (const error of errors.slice(0, MAX_SHOWN)) lines.push(await describe(error, sources, here, call));
  if (errors.length > MAX_SHOWN) lines.push(`and ${errors.length - MAX_SHOWN} more`);
  const title = errors.length === 1 ? 'The edit brought a new error:' : `The edit brought ${errors.length} new errors:`;
  scope.emit({ type: 'notice', message: [title, ...lines].join('\n') });
  return [NEW_ERRORS, ...lines];
}

/** The other files that the edits may have broken. */
async function neighboursOf(edits: FileEdit[], launch: Launch, here: Here, signal: AbortSignal): Promise<FileEdit[]> {
  const names = edits.flatMap(namesTouched);
  if (names.length === 0) return [];
  const isWanted = (path: string): boolean =>
    !edits.some((edit) => edit.path === path) && here.isOpen(path) && launchFor(path, here)?.key === launch.key;
  const neighbours: FileEdit[] = [];
  for (const path of await filesMentioning(names, here.root, { isWanted, most: MAX_NEIGHBOURS, signal })) {
    const text = await sourceAt(path);
    if (text) neighbours.push({ path, before: text, after: text });
  }
  return neighbours;
}

async function describe(
  { path, line, message }: FileProblem,
  edits: FileEdit[],
  { cwd }: Here,
  { scope }: CallScope,
): Promise<string> {
  const words = oneLine(message.split('\n')[0] ?? '', MAX_MESSAGE);
  // A message may quote a value, from this file or from the one that was edited.
  for (const text of [await sourceAt(path), ...edits.map(({ after }) => after)]) scope.vault.learn(text ?? '', words);
  return `${onOneLine(shownPath(path, cwd))}:${line + 1}: ${words}`;
}
