import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { FeatureContext } from '../../agent/feature.js';
import { homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import type { Place } from '../../core/shell.js';
import { projectFolders } from './notes.js';

export function projectCommands(context: FeatureContext): SlashCommand[] {
  return [
    {
      name: 'init',
      argumentHint: '[replace]',
      summary: 'Draft a PANEMATE.md for this project',
      run: (argument) => init(argument, context),
    },
    {
      name: 'map',
      argumentHint: '[FOLDER]',
      summary: "Show this project's layout and main definitions",
      run: (argument, { signal }) => map(argument, context, signal),
    },
  ];
}

async function init(argument: string, context: FeatureContext): Promise<SlashReply> {
  if (argument && argument !== 'replace') throw new Failure('usage', 'Write /init, or /init replace.');
  const { initProject } = await import('./init.js');
  return context.conversation.inTurn(async (scope) => {
    const place = await scope.shell.place();
    return { text: await initProject(projectRoot(place, context), argument === 'replace', scope) };
  });
}

async function map(argument: string, context: FeatureContext, signal: AbortSignal): Promise<SlashReply> {
  const place = await context.shell.place();
  const root = projectRoot(place, context);
  const named = argument.replace(/^~(?=\/|$)/, () => homeFolder(context.environment));
  // The map names folders from the root, so such a name must work from a subfolder too.
  const candidates = named ? [resolve(place.cwd ?? root, named), resolve(root, named)] : [root];
  const folder = candidates.find((path) => existsSync(path) && statSync(path).isDirectory());
  if (!folder) throw new Failure('usage', `There is no folder ${argument}. /map alone shows the project's folders.`);
  const [{ surveyProject }, { describeMap }] = await Promise.all([import('./survey.js'), import('./map.js')]);
  return { text: `${folder}\n\n${describeMap(await surveyProject(folder, signal))}` };
}

/** The root of the repository, or else the shell's folder. */
function projectRoot({ remote, cwd }: Place, { environment }: FeatureContext): string {
  if (remote) throw new Failure('failed', 'The pane is on another machine or account. Leave it first.');
  if (!cwd) throw new Failure('failed', "The shell's folder is not known. Return to its prompt first.");
  const home = homeFolder(environment);
  // A repository of dotfiles does not make the home folder one project.
  const top = projectFolders(cwd, home).at(-1) ?? cwd;
  return top !== home && existsSync(join(top, '.git')) ? top : cwd;
}
