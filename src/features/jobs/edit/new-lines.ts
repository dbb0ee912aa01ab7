import { basename } from 'node:path';
import type { Verdict } from '../../../agent/gate/verdict.js';
import type { Reply } from '../../../agent/reply.js';
import { codeBlock, describeExcerpt, type Excerpt, labelOf } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import type { Workspace } from '../../../facts/workspace.js';
import { definerFor } from '../../../files/outline.js';
import { newSyntaxFaults } from '../../../files/syntax/check.js';
import { CUT_SECRET } from '../../../privacy/secrets/cutting.js';
import { isShellLabel } from '../../../stream/shell-block.js';
import { asCommand, firstBlock } from '../blocks.js';
import { isCall, type Leader } from '../leader.js';
import type { Situation } from '../situation.js';
import { patch } from './patch.js';
import { type Aim, splice } from './splice.js';
import { termsOf } from './target.js';

/** A file as it is, and as the model would have it. */
export interface Change {
  path: string;
  before: readonly string[];
  after: string[];
}

/** A `fault` is worded for the model. A `reply` is for the ordinary loop. */
export type Reading = { change: Change } | { fault: string } | { reply: Reply };

export function canEdit({ scope }: Situation): boolean {
  return scope.thread.offeredTools.canHave('edit_file');
}

export function describeAll(excerpts: readonly Excerpt[], workspace: Workspace): string[] {
  return excerpts.map((excerpt) => describeExcerpt(excerpt, workspace.nameOf(excerpt.path)));
}

/** Works out the change that a reply means, in whichever of the shown files it fits best. */
export async function readChange(
  reply: Reply,
  shown: readonly Excerpt[],
  aim: Aim,
  leader: Leader,
  workspace: Workspace,
): Promise<Reading> {
  const block = firstBlock(reply.text);
  if (isCall(reply) || !block) return { reply };
  const paths = [...new Set(shown.map(({ path }) => path))];
  const namesFile = (line: string): boolean =>
    paths.some((path) => line.includes(basename(path))) && !/^\s*#/.test(line) && !shown[0]?.lines.includes(line);
  const isScript = paths.some((path) => isShellLabel(labelOf(path)));
  if (isShellLabel(block.label) && block.lines.some(namesFile)) return { reply: asCommand(reply) };
  if (!block.isClosed && reply.reason === 'length') return { reply };

  // A model may head its lines with the file's name.
  const isTitle = (line: string): boolean =>
    paths.some((path) => line.endsWith(basename(path))) && /^\W+\S+$/.test(line);
  const written = block.lines.filter((line, index) => index > 0 || !isTitle(line) || shown[0]?.lines[0] === line);
  const [best] = paths
    .flatMap((path) => {
      const parts = shown.filter((excerpt) => excerpt.path === path);
      const spliced = /^(?:diff|patch)$/.test(block.label) ? patch(parts, block.lines) : splice(parts, written, aim);
      return spliced ? { path, before: parts[0]?.lines ?? [], after: spliced.lines, fit: spliced.fit } : [];
    })
    .sort((a, b) => b.fit - a.fit);
  if (!best?.fit && block.label && isShellLabel(block.label) && !isScript) return { reply: asCommand(reply) };
  leader.remember(codeBlock(block.lines.join('\n'), block.label));
  if (!best) return { fault: 'Those lines fit nowhere in the file. Write them with the lines around them.' };
  const [before, after] = [`${best.before.join('\n')}\n`, `${best.after.join('\n')}\n`];
  if (before === after) return { fault: 'That is the same code, and changes nothing.' };
  if (after.includes(CUT_SECRET) && !before.includes(CUT_SECRET))
    return { fault: 'Leave out the line whose secret is cut.' };
  const lost = lostDefinition(best, aim);
  if (lost) return { fault: `That would delete ${lost}.` };
  const checks = leader.scope.settings.syntax_check;
  const [slip] = checks ? await newSyntaxFaults(best.path, { before, after }, workspace.environment) : [];
  if (slip) leader.scope.vault.learn(after, slip.message);
  return slip ? { fault: `That would be a syntax error: ${slip.message}` } : { change: best };
}

/** A definition that is gone, with none in its place, though the request does not speak of it. */
function lostDefinition({ path, before, after }: Change, { removes, request = '' }: Aim): string | undefined {
  if (!languageOf(path) || (removes && /\b(?:unused|dead|duplicate\w*|functions|methods|tests)\b/i.test(request)))
    return undefined;
  const asked = termsOf(request);
  const isAsked = (name: string): boolean =>
    request.split(/\W+/).includes(name) || termsOf(name).some((term) => asked.includes(term));
  const [old = [], left = []] = [before, after].map((lines) => lines.flatMap((line) => definerFor(path)(line) ?? []));
  return left.length < old.length ? old.find((name) => !left.includes(name) && !isAsked(name)) : undefined;
}

/** As an `edit_file` of the fewest lines that the file has only once, so that a save meanwhile is kept. */
export async function applyChange(
  { path, before, after }: Change,
  leader: Leader,
  workspace: Workspace,
): Promise<Verdict> {
  let [top, bottom] = [0, 0];
  const most = Math.min(before.length, after.length);
  while (top < most && before[top] === after[top]) top++;
  while (bottom < most - top && before.at(-1 - bottom) === after.at(-1 - bottom)) bottom++;
  const whole = before.join('\n');
  const part = (lines: readonly string[]): string => lines.slice(top, lines.length - bottom).join('\n');
  const isSure = (): boolean =>
    Boolean(part(before).trim() && part(after).trim()) &&
    whole.indexOf(part(before)) === whole.lastIndexOf(part(before));
  while (!isSure() && top + bottom > 0) [top, bottom] = [Math.max(0, top - 1), Math.max(0, bottom - 1)];
  const args = { path: workspace.nameOf(path), old_text: part(before), new_text: part(after) };
  const verdict = await leader.callAside({ name: 'edit_file', args });
  if (verdict.status === 'ok') leader.recent.edited = [...new Set([path, ...(leader.recent.edited ?? [])])];
  return verdict;
}
