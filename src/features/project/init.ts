import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Gate } from '../../agent/gate/gate.js';
import type { TurnScope } from '../../agent/scope.js';
import { Failure } from '../../core/failure.js';
import { languageOf } from '../../facts/sources.js';
import { findToolchains } from '../../facts/toolchains.js';
import { onOneLine } from '../../files/listing.js';
import { asSpelt } from '../../system/read-file.js';
import { largestFirst, layoutLines, symbolLine } from './map.js';
import { PROJECT_NOTES } from './standing.js';
import { surveyProject } from './survey.js';

/** So that all of it fits the budget for notes in a window of 8,192 tokens. */
const MAX_DRAFT_BYTES = 1600;
const MAX_MAIN_FILES = 8;
const MAX_LANGUAGES = 3;

/** Offers a PANEMATE.md for the project on an edit card, in every mode. Tells what came of it. */
export async function initProject(root: string, mayReplace: boolean, scope: TurnScope): Promise<string> {
  const path = asSpelt(join(root, PROJECT_NOTES));
  if (existsSync(path) && !mayReplace)
    throw new Failure('failed', `${path} is there already. /init replace shows a new one beside it, and asks.`);
  const draft = await draftNotes(root, scope.signal);
  const { status, summary } = await new Gate(scope).propose('write_file', async (context, isApproved) =>
    isApproved ? context.writeApproved() : (await context.use('files')).proposeContent(path, draft),
  );
  if (status !== 'ok') return status === 'declined' ? 'Nothing was written.' : `${summary.replace(/\.$/, '')}.`;
  return `Wrote ${path}. Add what the model should know: it gets the file with your next request.`;
}

/** Written by the host from the project's files, since a small model invents commands. */
export async function draftNotes(root: string, signal: AbortSignal): Promise<string> {
  const { files, sources } = await surveyProject(root, signal);
  const described = files.filter((path) => path !== PROJECT_NOTES);
  if (described.length === 0)
    throw new Failure('failed', `${root} has no files to describe. Go to a project's folder.`);
  const toolchains = await findToolchains(root, files);
  const languages = largestFirst(files.flatMap((path) => languageOf(path) ?? [])).slice(0, MAX_LANGUAGES);
  const stack = new Set([...languages.map(([name]) => name), ...toolchains.map(({ name }) => name)]);
  const commands = new Set(toolchains.flatMap((toolchain) => toolchain.commands));
  const sections: [title: string, lines: string[]][] = [
    ['Stack', stack.size > 0 ? [[...stack].join(', ')] : []],
    ['Build and test', [...commands].map((command) => `\`${command}\``)],
    ['Layout', layoutLines(described)],
    ['Main symbols', sources.slice(0, MAX_MAIN_FILES).map((source) => symbolLine(source.path, source))],
  ];
  const render = (): string =>
    sections.reduce(
      (text, [title, lines]) => (lines.length > 0 ? `${text}\n## ${title}\n\n- ${lines.join('\n- ')}\n` : text),
      `# ${onOneLine(basename(root))}\n`,
    );
  const sizeOf = (lines: string[]): number => lines.join('').length;
  while (Buffer.byteLength(render()) > MAX_DRAFT_BYTES)
    sections
      .map(([, lines]) => lines)
      .sort((a, b) => sizeOf(b) - sizeOf(a))[0]
      ?.pop();
  return render();
}
