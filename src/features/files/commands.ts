import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FeatureContext } from '../../agent/feature.js';
import { homeFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import { pathsIn } from './advisers.js';

const MAX_COMPLETIONS = 100;

export function addCommand(context: FeatureContext): SlashCommand {
  return {
    name: 'add',
    argumentHint: 'FILE...',
    summary: 'Give the model a file, as @FILE in a request does',
    run: (argument) => add(argument, context),
    async complete(argument) {
      const typed = /(?:\\ |\S)*$/.exec(argument)?.[0] ?? '';
      const earlier = argument.slice(0, argument.length - typed.length);
      return (await completePath(typed, context)).map((path) => earlier + path);
    },
  };
}

function add(argument: string, { conversation }: FeatureContext): Promise<SlashReply> {
  return conversation.inTurn(async (scope) => {
    if (!argument.trim()) throw new Failure('usage', 'Name a file: /add FILE.');
    const { attach, exists } = await import('./attach.js');
    // The model's window decides how much fits.
    await scope.models.ready(scope.signal).catch(() => scope.signal.throwIfAborted());
    const where = { scope, place: await scope.shell.place() };
    const names = (await exists(argument, where)) ? [argument] : pathsIn(argument);
    const { content, cut } = await attach(names, where);
    scope.thread.add({ message: { role: 'user', content }, gist: [`The user added ${names.join(', ')}`] });
    conversation.announceStatus();
    return {
      text: `Added ${names.join(', ')}.${cut.length > 0 ? ' Not all of it fits, but the model can read on.' : ''}`,
    };
  });
}

/** Completes what follows an `@`: whole paths, with a `/` after a folder. */
export async function completePath(prefix: string, { shell, environment }: FeatureContext): Promise<string[]> {
  const { remote, cwd = '.' } = await shell.place();
  if (remote) return [];
  const typedFolder = prefix.slice(0, prefix.lastIndexOf('/') + 1);
  const start = prefix.slice(typedFolder.length).replaceAll('\\ ', ' ');
  const folder = resolve(
    cwd,
    typedFolder.replaceAll('\\ ', ' ').replace(/^~(?=\/)/, () => homeFolder(environment)),
  );
  const names = (await readdir(folder).catch(() => []))
    .filter((name) => name.startsWith(start) && (start !== '' || !name.startsWith('.')))
    .slice(0, MAX_COMPLETIONS);
  return Promise.all(
    names.map(async (name) => {
      const found = await stat(join(folder, name)).catch(() => undefined);
      return typedFolder + name.replaceAll(' ', '\\ ') + (found?.isDirectory() ? '/' : '');
    }),
  );
}
