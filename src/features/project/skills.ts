import { join } from 'node:path';
import { oneLine } from '../../agent/wording/request.js';
import { configFolder, homeFolder } from '../../config/paths.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { namesInFolder } from '../../system/names.js';
import { asSpelt } from '../../system/read-file.js';
import { splitFrontMatter } from './front-matter.js';
import { readNote } from './notes.js';

export interface Skill {
  name: string;
  description: string;
  path: string;
  body: string;
  /** The line of the file on which the body starts. */
  bodyLine: number;
}

const PROJECT_SHELVES = ['.agents/skills', '.claude/skills'];
const MAX_ON_A_SHELF = 200;
const MAX_NAME_LENGTH = 64;
const DESCRIPTION_LENGTHS = [200, 120, 60];

/** The user's own come first, so that no project can replace one. `problems` gets a line for each that is left out. */
export function findSkills(environment: Environment, project: readonly string[], problems: string[] = []): Skill[] {
  const shelves: { folder: string; within?: string }[] = [
    { folder: join(configFolder(environment), 'skills') },
    { folder: join(homeFolder(environment), '.agents/skills') },
    ...project.flatMap((folder) => PROJECT_SHELVES.map((shelf) => ({ folder: join(folder, shelf), within: folder }))),
  ];
  const skills = new Map<string, Skill>();
  for (const { folder, within } of shelves) {
    const names = namesInFolder(folder).sort();
    if (names.length > MAX_ON_A_SHELF) problems.push(`Only the first ${MAX_ON_A_SHELF} skills in ${folder} are used.`);
    for (const name of names.slice(0, MAX_ON_A_SHELF)) {
      try {
        const skill = readSkill(asSpelt(join(folder, name, 'SKILL.md')), name, environment, within);
        if (skill && !skills.has(skill.name.toLowerCase())) skills.set(skill.name.toLowerCase(), skill);
      } catch (error) {
        problems.push(messageOf(error));
      }
    }
  }
  return [...skills.values()];
}

/** With as much of each description as fits. */
export function listSkills(skills: readonly Skill[], maxBytes: number): string {
  const described = DESCRIPTION_LENGTHS.map((length) =>
    skills.map(({ name, description }) => `- ${name}: ${oneLine(description, length)}`).join('\n'),
  ).find((text) => Buffer.byteLength(text) <= maxBytes);
  if (described !== undefined) return described;
  let room = maxBytes;
  const names = skills.flatMap(({ name }) => {
    room -= Buffer.byteLength(name) + 2;
    return room >= 0 ? name : [];
  });
  return [...names, ...(names.length < skills.length ? [`and ${skills.length - names.length} more`] : [])].join(', ');
}

function readSkill(path: string, folderName: string, environment: Environment, within?: string): Skill | undefined {
  const text = readNote(path, environment, within);
  if (text === undefined) return undefined;
  const { fields, body, bodyLine } = splitFrontMatter(text);
  if (fields.get('disable-model-invocation')?.toLowerCase() === 'true') return undefined;
  if (!body) throw new Failure('failed', `${path} is left out: it has no instructions.`);
  const name = oneLine(fields.get('name') || folderName, MAX_NAME_LENGTH);
  const description = fields.get('description') || (/^[#\s]*(.*)/.exec(body)?.[1] ?? '');
  return { name, description, path, body, bodyLine };
}
