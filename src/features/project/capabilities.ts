import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CallScope } from '../../agent/scope.js';
import { Failure } from '../../core/failure.js';
import { nearest } from '../../core/nearest.js';
import type { Capabilities } from '../../registry/host.js';
import { headOf } from './notes.js';
import { findSkills, listSkills } from './skills.js';
import { foldersWithNotes } from './standing.js';

export function capabilities(call: CallScope): Capabilities['skills'] {
  return { load: (name) => ({ action: 'result', output: loadSkill(name, call) }) };
}

function loadSkill(name: string, { scope, place }: CallScope): string {
  const skills = scope.environment ? findSkills(scope.environment, foldersWithNotes(place, scope)) : [];
  const maxBytes = scope.thread.budget.askedBytes;
  if (skills.length === 0) throw new Failure('failed', 'There are no skills here. Go on without one.');
  const keyOf = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/g, '-');
  const skill = skills.find((known) => keyOf(known.name) === keyOf(name));
  if (skill) {
    scope.thread.shown.add(realpathSync(dirname(skill.path)));
    const body = headOf(skill.body, maxBytes - 2 * skill.path.length, skill.path, skill.bodyLine);
    return `[The skill's own files are in ${dirname(skill.path)}]\n${body}`;
  }
  const guess = nearest(
    name,
    skills.map((known) => known.name),
  );
  const offer = guess ? `Did you mean ${guess}?` : `The skills are:\n${listSkills(skills, maxBytes)}`;
  throw new Failure('failed', `There is no skill ${name}. ${offer}`);
}
