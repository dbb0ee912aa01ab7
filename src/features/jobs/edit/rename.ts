import { counted } from '../../../core/quantities.js';
import { languageOf } from '../../../facts/sources.js';
import { statsAt } from '../../../system/names.js';
import { clausesOf } from '../clauses.js';
import type { Kind } from '../situation.js';

const NAME = String.raw`[\`'"]?([A-Za-z_]\w*)(?:\(\))?[\`'"]?`;
const RENAMES = new RegExp(
  String.raw`^(?:in \S+ )?rename (?:the )?(?:(?:function|method|class|variable|constant) )?${NAME}(?: (?:function|method|class|variable|constant))?(?: in \S+)? to ${NAME}(?: (?:in|everywhere|across|throughout)\b.*)?$`,
  'i',
);
const MAX_FILES = 50;

/** A name in code is changed wherever it stands as a word. That needs no model, which would miss some. */
export const rename: Kind = async ({ request, named, workspace, scope }) => {
  const [clause = '', other] = clausesOf(request);
  const [, from, to] = RENAMES.exec(clause) ?? [];
  if (!from || !to || other || statsAt(workspace.pathOf(from)) || named.hasHidden || named.missing[0]) return undefined;
  // "it" or "main" may be anything but a name in code.
  const isCode = /_|[a-z][A-Z]|\(\)|\b(?:function|method|class|variable|constant)\b/.test(clause) || named.files[0];
  if (!isCode || !scope.thread.offeredTools.canHave('edit_files')) return undefined;

  // "in the function load" is a limit that a search for the word cannot keep.
  const places = [...clause.matchAll(/\b(?:in|inside|within) (?:the |this |my |all |every )*(\S+)/gi)].map(
    ([, place = '']) => place,
  );
  const isPlace = (place: string): boolean =>
    /[./]|^(?:whole|entire|project|repo|code|source|files?$)/i.test(place) ||
    named.folders.includes(workspace.pathOf(place));
  if (!places.every(isPlace) || /\b(?:except|but|not|only|lines?)\b/i.test(clause.replace(from, '').replace(to, '')))
    return undefined;

  const isInside = (path: string): boolean =>
    !named.folders[0] || named.folders.some((top) => path.startsWith(`${top}/`));
  const isEverywhere = !named.files[0] || /\b(?:everywhere|callers|uses|usages)\b/i.test(clause);
  const paths = isEverywhere
    ? (await workspace.files()).filter((path) => languageOf(path) && isInside(path))
    : named.files;
  const word = new RegExp(String.raw`(?<![\w$])${from}(?![\w$])`, 'g');
  const edits: { path: string; old_text: string; new_text: string }[] = [];
  let read = 0;
  for (const path of paths) {
    const text = (await workspace.linesOf(path))?.join('\n') ?? '';
    if (text.match(word))
      edits.push({ path: workspace.nameOf(path), old_text: text, new_text: text.replace(word, to) });
    if (++read > 1000 || edits.length > MAX_FILES) return undefined;
  }
  if (edits.length === 0 || workspace.isPartlyListed) return undefined;
  return {
    async lead(leader) {
      const taken = edits.find(({ old_text }) => old_text.split(/[^\w$]+/).includes(to));
      if (taken) leader.notify(`${taken.path} has the word \`${to}\` already, so two things may get one name.`);
      const { status, stop, summary } = await leader.callAside({ name: 'edit_files', args: { edits } });
      if (stop || status !== 'ok') return leader.giveUp(stop, `Nothing is renamed. ${summary}`);
      leader.recent.edited = edits.map(({ path }) => workspace.pathOf(path));
      return leader.conclude(
        'succeeded',
        `Renamed \`${from}\` to \`${to}\` in ${counted(edits.length, 'source file')}.`,
      );
    },
  };
};
