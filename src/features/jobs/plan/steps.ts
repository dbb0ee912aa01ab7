import { dirname } from 'node:path';
import { escaped } from '../../../command/repair/failed-line.js';
import type { SimpleCommand } from '../../../command/syntax/command.js';
import { parseCommandLine } from '../../../command/syntax/parse.js';
import type { Workspace } from '../../../facts/workspace.js';
import { statsAt } from '../../../system/names.js';
import { isWithin } from '../../../system/paths.js';
import { quotePosix } from '../../../terminal/subprocess/quoting.js';

/** `set -e` would end the user's own shell at the next failure. */
const NO_STEP = /^\s*(?:#|$|set -[euo]|exit\b)/;
const GOES_ON = /(?:\\|&&|\|)\s*$/;

/** What a small model adds of its own accord, and the words that would have asked for it. */
const EXTRAS: [step: RegExp, askedBy: RegExp][] = [
  [
    /^git /,
    /\b(?:git|repo|branch|commit|stag|stash|push|pull|fetch|merg|rebas|tag|check ?out|switch|clon|track|remote|origin|main|master|renam|mov|undo|revert|restor)/i,
  ],
  [/^git commit\b/, /\bcommit/i],
  [/^git tag\b/, /\b(?:tag|release)/i],
  [/^git push\b/, /\b(?:push|publish|upload)/i],
  [/^git add\b/, /\b(?:add|stage|track|commit|renam|mov)/i],
  [/^git init\b/, /\b(?:init|repo)/i],
  [
    /^(?:rm|rmdir)\b/,
    /\b(?:rm|remov|delet|clean|clear|drop|rid|empt|purg|wip|eras|mov|replac|only|ditch|nuke|toss|trash|bin\b|chuck|throw|kill|lose|prun|gone)/i,
  ],
];

/** The commands of a block, each whole. A shell variable may not outlast its command, so what follows one stays with it. */
export function stepsIn(lines: readonly string[]): string[] {
  const steps: string[] = [];
  let open: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (open.length === 0 && NO_STEP.test(line)) continue;
    open.push(open.length === 0 ? line.replace(/^\s*(?:\$ |\d+[.)] )?/, '') : line);
    const { errors, commands } = parseCommandLine(open.join('\n'));
    if (/^\w+=/.test(open[0] as string) && commands.some(({ name }) => !name)) {
      return [...steps, [...open, ...lines.slice(index + 1).filter((later) => !/^set -[euo]/.test(later))].join('\n')];
    }
    const ending = /(?<!<)<<-?\s*['"]?(\w+)/.exec(open[0] as string)?.[1];
    if (errors.length > 0 || GOES_ON.test(line) || (ending && (open.length === 1 || line.trim() !== ending))) continue;
    steps.push(...unchained(open.join('\n')));
    open = [];
  }
  return open.length > 0 ? [...steps, open.join('\n')] : steps;
}

/** A plan stops at a failure, as `&&` does. */
function unchained(line: string): string[] {
  const links = line.split(/\s+&&\s+/);
  const isPlain =
    !/\|\||[;\n]|(?:^|\s)\w+=|\[|\btest /.test(line) &&
    links.every((link) => parseCommandLine(link).errors.length === 0);
  return isPlain ? links : [line];
}

/** A small model copies a name with a space in it as it stands. */
export function withNamesQuoted(step: string, names: readonly string[]): string {
  const spaced = names.filter((name) => name.includes(' ')).sort((a, b) => b.length - a.length);
  const quoted = /('[^']*'|"(?:[^"\\]|\\.)*")/;
  const quoteIn = (text: string, name: string): string =>
    text.replace(new RegExp(`(?<=[ /])${escaped(name)}(?=[ /;]|$)`, 'g'), () => quotePosix(name));
  return spaced.reduce(
    (line, name) =>
      line
        .split(quoted)
        .map((piece, index) => (index % 2 === 0 ? quoteIn(piece, name) : piece))
        .join(''),
    step,
  );
}

/** Asked to empty a folder, a small model removes it. */
export function sparingFolder(step: string, request: string): string {
  const [, folder] = /^rm -(?:r|rf|fr) (\w[\w./-]*?)\/?$/.exec(step) ?? [];
  const empties = String.raw`\b(?:empty|(?:empty|clear|clean) out|(?:everything|what'?s|files) in(?:side)?|contents of) (?:the )?${escaped(folder ?? '')}(?![\w.-]|/\w)`;
  return folder && new RegExp(`(?<!the |an )${empties}`, 'i').test(request)
    ? `find ${folder} -mindepth 1 -delete`
    : step;
}

/** To sort a file that an earlier step wrote, a small model only prints it sorted. */
export function sortingInPlace(step: string, index: number, steps: readonly string[]): string {
  const [, flags = '', file = ''] = /^sort((?: -[a-np-z]+)*) (\w[\w./-]*)$/.exec(step) ?? [];
  const isWritten =
    file && index < steps.length - 1 && steps.slice(0, index).some((earlier) => earlier.endsWith(`> ${file}`));
  return isWritten ? `sort${flags} -o ${file} ${file}` : step;
}

export function isUnasked(step: string, request: string, isFirst: boolean): boolean {
  // The model was shown this folder, and its paths start here.
  if (isFirst && /^cd(?: (?:\.\.|~)\/?)?$/.test(step))
    return !/\b(?:cd|parent|up|home|back|above)\b|\.\.|~/i.test(request);
  return EXTRAS.some(([pattern, askedBy]) => pattern.test(step) && !askedBy.test(request));
}

/** Makes the folders that steps write into, which a model takes for granted, and keeps a .gitignore that is there. */
export function completed(steps: readonly string[], request: string, workspace: Workspace): string[] {
  const made: string[] = [];
  let hasMoved = false;
  return steps.flatMap((step) => {
    const { commands } = parseCommandLine(step);
    hasMoved ||= commands.some(({ program }) => program === 'cd' || program === 'pushd');
    if (hasMoved) return step;
    const needed: string[] = [];
    for (const command of commands) {
      const operands = command.args.filter(({ text }) => !text.startsWith('-')).map(({ text }) => text);
      for (const name of foldersWrittenBy(command, operands)) {
        const path = workspace.pathOf(name);
        const isThere = statsAt(path) || made.some((other) => isWithin(other, path) || isWithin(path, other));
        if (isThere || !/^[\w./ -]+$/.test(name) || !request.includes(name.split('/').at(-1) as string)) continue;
        needed.push(name);
        made.push(path);
      }
      if (/^(?:mkdir|mv|cp|git|unzip)$/.test(command.program ?? ''))
        made.push(
          ...(command.program === 'mkdir' ? operands : operands.slice(-1)).map((name) => workspace.pathOf(name)),
        );
    }
    const kept = statsAt(workspace.pathOf('.gitignore'))
      ? step.replace(/(?<=^(?:echo|printf) [^>]*)> *(?=\.gitignore$)/, '>> ')
      : step;
    return needed[0] ? [`mkdir -p ${needed.map(quotePosix).join(' ')}`, kept] : kept;
  });
}

function foldersWrittenBy({ program, redirects, args }: SimpleCommand, operands: string[]): string[] {
  const written = redirects.filter(({ effect }) => effect === 'overwrite' || effect === 'append');
  const folders = written.map(({ target }) => dirname(target.text));
  const last = operands.at(-1) ?? '';
  const target = args.findIndex(({ text }) => text === '-t');
  if ((program === 'mv' || program === 'cp') && target >= 0)
    folders.push(args[target + 1]?.text.replace(/\/+$/, '') ?? '');
  else if ((program === 'mv' || program === 'cp') && operands.length > 1) {
    const isFolder = last.endsWith('/') || operands.length > 2 || /[*?]|^\{\}$/.test(operands[0] as string);
    folders.push(isFolder ? last.replace(/\/+$/, '') : dirname(last));
  }
  if (/^(?:tar|zip|touch|tee)$/.test(program ?? '')) folders.push(...operands.slice(0, 2).map(dirname));
  return folders.filter((folder) => folder !== '.' && folder !== '');
}
