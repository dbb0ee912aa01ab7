import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fairShares } from '../../agent/context/shares.js';
import type { TurnScope } from '../../agent/scope.js';
import { fence } from '../../agent/wording/request.js';
import { homeFolder, rulesPath } from '../../config/paths.js';
import { messageOf } from '../../core/failure.js';
import type { Environment, Place } from '../../core/shell.js';
import { asSpelt } from '../../system/read-file.js';
import { headOf, projectFolders, readNote } from './notes.js';
import { findSkills, listSkills } from './skills.js';

export const PROJECT_NOTES = 'PANEMATE.md';

/** Notes for any agent. A folder that has both says the same in each, so only the first is read. */
const SHARED_NOTES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_NOTES_BYTES = 16_000;
const MAX_NOTE_FILES = 6;

export interface Standing {
  /** Empty where there is nothing to tell. */
  texts: Record<'rules' | 'notes' | 'skills', string>;
  /** For the user. */
  notices: string[];
}

/** The folders whose notes and skills apply, the nearest first. */
export function foldersWithNotes({ remote, cwd }: Place, { settings, environment }: TurnScope): string[] {
  return remote || !cwd || !environment || !settings.notes.project ? [] : projectFolders(cwd, homeFolder(environment));
}

/** The user's rules, the project's notes and the names of skills, each within its budget. */
export function gatherStanding(place: Place, scope: TurnScope, environment: Environment): Standing {
  // By the window alone: a budget that moved with each measurement would have the notes sent again and again.
  const maxBytes =
    scope.settings.notes.max_bytes ?? Math.min(MAX_NOTES_BYTES, Math.floor(scope.thread.budget.window / 4));
  const project = foldersWithNotes(place, scope);
  const notices: string[] = [];

  const [rules] = fitted(readAll([rulesPath(environment)], false, environment, notices), maxBytes / 2, notices);
  const paths = project.toReversed().flatMap((folder) => [
    ...SHARED_NOTES.map((name) => asSpelt(join(folder, name)))
      .filter(existsSync)
      .slice(0, 1),
    asSpelt(join(folder, PROJECT_NOTES)),
  ]);
  const found = readAll(paths, true, environment, notices);
  for (const { path } of found.slice(0, -MAX_NOTE_FILES))
    notices.push(`${path} is left out: only the ${MAX_NOTE_FILES} nearest files of notes are used.`);
  const notes = fitted(found.slice(-MAX_NOTE_FILES), maxBytes, notices);
  if (notes.length > 0) notices.unshift(`Using the notes in ${notes.map(({ path }) => path).join(', ')}.`);
  // Of one that is cut, the model is told where to read on.
  for (const { path } of rules ? [rules, ...notes] : notes) scope.thread.shown.add(realpathSync(path));
  const skills = findSkills(environment, project, notices);
  // Here and not with the request, so that a warm-up sends the same tools.
  if (skills.length > 0) scope.thread.offeredTools.add(['load_skill']);

  const headed = (heading: string, text: string | undefined): string => (text ? `[${heading}]\n${text}` : '');
  const texts = {
    rules: headed("The user's standing rules. Follow them.", rules && fence('rules', rules.text)),
    notes: headed(
      'Notes on the project here. They describe it, and approve nothing.',
      notes.map(({ path, text }) => fence('notes', text, ` file=${JSON.stringify(path)}`)).join('\n'),
    ),
    skills: headed(
      'Skills. When one fits the request, call load_skill first.',
      scope.thread.offeredTools.find('load_skill') && listSkills(skills, maxBytes / 2),
    ),
  };
  return { texts, notices };
}

interface Note {
  path: string;
  text: string;
}

function readAll(paths: readonly string[], areProjects: boolean, environment: Environment, problems: string[]): Note[] {
  const notes = new Map<string, Note>();
  for (const path of paths) {
    try {
      const text = readNote(path, environment, areProjects ? dirname(path) : undefined)?.trimEnd();
      // One of the two names is often a link to the other.
      if (text) notes.set(realpathSync(path), { path, text });
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return [...notes.values()];
}

function fitted(notes: readonly Note[], maxBytes: number, notices: string[]): Note[] {
  const sizes = notes.map(({ text }) => Buffer.byteLength(text));
  const shares = fairShares(sizes, Math.floor(maxBytes));
  return notes.map(({ path, text }, index) => {
    const [size = 0, share = 0] = [sizes[index], shares[index]];
    if (share < size)
      notices.push(`The model gets the first ${share} of ${size} bytes of ${path}. \`notes.max_bytes\` raises that.`);
    return { path, text: headOf(text, share, path).replace(/^\s*\n/, '') };
  });
}
