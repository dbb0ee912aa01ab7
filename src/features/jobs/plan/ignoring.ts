import type { Workspace } from '../../../facts/workspace.js';
import { statsAt, textAt } from '../../../system/names.js';
import { quotePosix } from '../../../terminal/subprocess/quoting.js';

const IGNORES =
  /^(?:(?:have|make|tell) git (?:to )?|git ?)?ignore (.+?)(?: (?:in|with|from) git)?$|^(?:add|put) (.+) (?:to|in) (?:the |a )?\.?gitignore$/i;
const POINTS_BACK = /^(?:it|(?:that|this|the)(?: new)? (?:folder|directory))$/i;
const DESTINATION =
  /\b(?:into|to|in|called|named) (?:an? |the )?(?:new )?(?:folder |directory )?(?:called |named )?[`'"]?([\w./-]+)/gi;
const DRESSING = /^(?:the|all) | (?:folder|directory|files?)$|[`'"]/gi;

/**
 * The command for an order to have git ignore something, when it plainly says what. A small model invents git commands
 * for that. `earlier` are the orders before it.
 */
export function ignoringCommand(clause: string, earlier: readonly string[], workspace: Workspace): string | undefined {
  const [, direct, added] = IGNORES.exec(clause) ?? [];
  const object = direct ?? added;
  if (!object) return undefined;
  const names = POINTS_BACK.test(object)
    ? [[...earlier.join(' ').matchAll(DESTINATION)].at(-1)?.[1] ?? '']
    : object.split(/,? and |, /).map((name) => name.replace(DRESSING, ''));
  const isPlain = (name: string): boolean =>
    /^[\w.*/-]+$/.test(name) &&
    (/[.*/_]/.test(name) || statsAt(workspace.pathOf(name)) !== undefined || earlier.join(' ').includes(name));
  if (!names.every(isPlain)) return undefined;
  const patterns = names.map((name) => name.replace(/^\.\//, ''));
  const lines = /[^\n]$/.test(textAt(workspace.pathOf('.gitignore')).slice(-1)) ? ['', ...patterns] : patterns;
  return `${lines[1] ? "printf '%s\\n'" : 'echo'} ${lines.map(quotePosix).join(' ')} >> .gitignore`;
}
