import { resolve } from 'node:path';
import { shortId } from '../../core/short-id.js';
import { statsAt } from '../../system/names.js';
import type { SimpleCommand } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';

/** `>` empties its file before anything reads it, and `tr` takes no file. Either slip would lose the text. */
export function withInputKept(line: string, cwd: string): string {
  const fed = line.replace(
    /^(tr (?:-\w+ )?(?:(?:'[^']*'|"[^"]*"|[^\s|<>]+) ){1,2})([\w./-]+)(?= *[|>]|$)/,
    (whole, start, name) => (statsAt(resolve(cwd, name)) || /\w\.\w/.test(name) ? `${start}< ${name}` : whole),
  );
  const [, filter = '', target] = /^([^;&\n]*[^;&>\n]) > *([\w./-]+)$/.exec(fed) ?? [];
  const isRead = ({ program, args, redirects }: SimpleCommand): boolean =>
    (!/^(?:echo|printf|find|ls|tree)$/.test(program ?? '') && args.some(({ text }) => text === target)) ||
    redirects.some((redirect) => redirect.effect === 'read' && redirect.target.text === target);
  if (!target || !parseCommandLine(filter).commands.some(isRead)) return fed;
  // Copied back, so that the file keeps its mode and links.
  const draft = `${target}.${statsAt(resolve(cwd, `${target}.new`)) ? shortId() : 'new'}`;
  return `${filter} > ${draft} && cp ${draft} ${target} && rm ${draft}`;
}
