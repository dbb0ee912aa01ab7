import { join } from 'node:path';
import { onOneLine } from '../files/listing.js';
import { keptPart } from '../privacy/secrets/cutting.js';
import { namesInFolder } from '../system/names.js';
import { ABOUT_FAILURE, ABOUT_GIT, ABOUT_PROJECT, ABOUT_SYSTEM, ABOUT_TESTS, endsOf, mayNeedFacts } from './cues.js';
import { describeExcerpt } from './excerpt.js';
import { describeFolder, describeHead } from './glance.js';
import { type Named, namedIn } from './named.js';
import { describeOperation } from './repository.js';
import { type FailedCommand, suspectsOf } from './suspects.js';
import { describeSystem } from './system.js';
import { testCommand } from './test-command.js';
import type { Workspace } from './workspace.js';

export type FactKind = 'source' | 'repository' | 'tests' | 'system' | 'project' | 'head' | 'listing';

export interface Fact {
  kind: FactKind;
  /** For the model. */
  text: string;
}

interface Question {
  /** In lower case. */
  request: string;
  named: Named;
  workspace: Workspace;
  failed: FailedCommand | undefined;
}

/** About 300 tokens. Each costs the user time, and a small model does worse with what it does not need. */
const MAX_BYTES = 1000;
const MAX_SOURCE_BYTES = 800;
const MAX_NAMED = 2;
const OWN_MANAGER = /\b(?:npm|pnpm|yarn|pip3?|uv|cargo|gem|apt|dnf|brew|pacman)\b/;
/** These treat a file as a whole, whatever is in it. */
const HANDLES_FILE =
  /^\W*(?:(?:please|can you|could you) )?(?:mv|move|rename|copy|cp|back ?up|(?:un|g)?zip|compress|tar|archive|chmod|link|stage|commit|cat|open|delete|remove|rm)\b(?!.*\b(?:lines?|rows?|columns?|from|in|inside)\b)|\b(?:(?:en|de)crypt|shred|upload|scp|rsync|checksum|(?:md5|sha\d+)(?:sum)?)\b|\b(?:executable|permissions?|owner|how (?:big|large|old))\b/;

/** In the order in which they get room. */
const FINDERS: Record<FactKind, (question: Question) => Promise<(string | undefined)[]>> = {
  async source({ request, failed, workspace }) {
    const suspects = failed && ABOUT_FAILURE.test(request) ? await suspectsOf(failed, workspace, MAX_SOURCE_BYTES) : [];
    return suspects.map((excerpt) => describeExcerpt(excerpt, workspace.nameOf(excerpt.path)));
  },
  async repository({ request, failed, workspace }) {
    return ABOUT_GIT.test(request) || /^git\b/.test(failed?.command ?? '') ? [await describeOperation(workspace)] : [];
  },
  async tests({ request, workspace }) {
    const command = ABOUT_TESTS.test(request) && (await testCommand(workspace));
    return command ? [`The tests run with \`${command}\`.`] : [];
  },
  async system({ request, failed, workspace }) {
    const lacksProgram = ABOUT_FAILURE.test(request) && /command not found/.test(failed?.output ?? '');
    const matters = lacksProgram || (ABOUT_SYSTEM.test(request) && !OWN_MANAGER.test(request));
    return matters ? [describeSystem(workspace.environment, process.platform)] : [];
  },
  async project({ request, workspace }) {
    const { root } = workspace;
    if (!root || !ABOUT_PROJECT.test(request) || !workspace.kindOf(root)) return [];
    const readme = namesInFolder(root).find((name) => /^readme\b/i.test(name));
    const lines = (readme && (await workspace.linesOf(join(root, readme)))) || [];
    // Titles, badges and markup come before the first sentence.
    const sentence = lines.slice(0, 40).find((line) => /^\p{L}.* .* .* /u.test(line));
    const start =
      sentence && `${onOneLine(readme ?? '')} says: ${keptPart('', sentence.slice(0, 300), sentence.slice(300))}`;
    return [await describeFolder(root, workspace), start];
  },
  async head({ request, named, workspace }) {
    if (named.likely && !named.missing[0] && !named.folders[0]) {
      const name = onOneLine(workspace.nameOf(named.likely));
      return [HANDLES_FILE.test(request) ? `There is a file ${name}.` : await describeHead(named.likely, workspace)];
    }
    // One with an `@` is attached whole.
    if (!named.files[0] || HANDLES_FILE.test(request) || /(?:^|\s)@\S/.test(request)) return [];
    return Promise.all(named.files.slice(0, MAX_NAMED).map((path) => describeHead(path, workspace)));
  },
  async listing({ request, named, workspace }) {
    const folders = /(?:^|\s)@\S/.test(request) ? [] : named.folders.slice(0, MAX_NAMED);
    return Promise.all(folders.map((path) => describeFolder(path, workspace)));
  },
};

/** What a request needs to be told, and no more. `failed` is the command that has just failed, if one has. */
export async function factsFor(asked: string, workspace: Workspace, failed?: FailedCommand): Promise<Fact[]> {
  if (!mayNeedFacts(asked, workspace.cwd, failed?.command)) return [];
  const request = endsOf(asked);
  const question = { request: request.toLowerCase(), workspace, failed, named: await namedIn(request, workspace) };
  const facts: Fact[] = [];
  let room = MAX_BYTES;
  for (const kind of Object.keys(FINDERS) as FactKind[]) {
    if (kind === 'head' && facts[0]?.kind === 'source') continue;
    for (const text of await FINDERS[kind](question)) {
      if (!text || Buffer.byteLength(text) > room) continue;
      room -= Buffer.byteLength(text);
      facts.push({ kind, text });
    }
  }
  return facts;
}
