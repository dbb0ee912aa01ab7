import { basename } from 'node:path';
import { askingAgain } from '../../../agent/wording/request.js';
import { escaped } from '../../../command/repair/failed-line.js';
import { LOOSE_NAME } from '../../../facts/cues.js';
import { codeBlock, type Excerpt, labelOf } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import { isShellLabel } from '../../../stream/shell-block.js';
import { asCommand, firstBlock } from '../blocks.js';
import { clausesOf, isChange, isOrder, isRemark, unquoted, verbOf } from '../clauses.js';
import { describesWish, PIECE_OF_TEXT } from '../cues.js';
import { confirmFix, failureHere } from '../fix.js';
import { isCall, type Leader } from '../leader.js';
import type { Kind, Outcome, Situation, Work } from '../situation.js';
import { applyChange, type Change, canEdit, describeAll, readChange } from './new-lines.js';
import type { Aim } from './splice.js';
import { partOf, SETTINGS } from './target.js';
import { ASIDE, unnamedFile } from './unnamed.js';

const REMOVES = /\b(?:remove|delete|drop|get rid of|take (?:\S+ ){0,4}(?:out|off)|ditch|nuke|kill(?! line))\b/i;
const SHORTENS =
  /\b(?:remov|delet|drop|simpl|short|refactor|re(?:write|word|phrase|place)|inline|instead|without|no longer|only|just|always|stop \w+ing|not\b)|n't\b/i;
const ADDS = /\b(?:add|append|insert|implement|write|create|put)\b/i;
const ASKS = /^(?:what|which|who|why|when|where|how|is|are|does|do|did|should)\b/i;
/** The shell does these to a file, whatever its text. */
const SHELL_WORK =
  /\b(?:permissions?|owner|executable|read-?only|writable|chmod|chown|archive|tarball|zip|symlink|link to|backup|copy|git|gitignore|stag(?:e|ed|ing area)|branch|extension|folder|directory|line endings|encoding)\b/i;
/** What the new text is to do, as in "a rule that deletes the folder", is not for the shell to do now. */
const PURPOSE = / (?:that|which|so (?:that|it)|saying|about) .*/i;
/** As "Dockerfile: copy less" and "in a.py, sort the keys" do, this says that all the rest is about the text. */
const OPENS_IN_FILE = /^(?:in (?:the )?(\S+?)[,:]? |(\S+): |(\S+) needs (?!to be|a (?:backup|copy)|\w+ing\b))/i;
/** The user has chosen the means, or a command does it better. */
const FOR_SED = /\b(?:sed|awk|perl|lines? \d+|everywhere)\b/i;
const THROUGHOUT = /\b(?:all|every|each|replace)\b/i;
const NOT_TEXT_WORK =
  /\b(?:files?|users?name|password|packages?|install|alias|path|system|shell|prompt|docker|cron)\b/i;
/** Said of a file with no order, as in "port 9090 in app.yml please", these tell what it is to have. */
const GIVES_VALUE =
  /(?<![\w.-])\d|"{3}|\b(?:true|false|but (?:we|it|i)|rather than|we need|we use|^(?:can|could) (?!i |we |you )(?:\S+ ){1,3}(?:get|have) an?)\b/i;
const ONLY_LOOKS =
  /\b(?:what'?s?|which|why|where|how|who|any|see|look|read|view|explain|review|search|grep|find|first|last|lines?|errors?|run|summar\w+|understand|show|print (?:the|it|out)|describe|tell|list|about)\b|^(?!(?:can|could) ).*\?|^\S+ (?:is|was|has|had) \d[^,;]*$/i;
/** The file is what some other verb acts on, or a program's argument. */
const HANDLES = /^(?!in )[\w-]+ (?:-\S+ (?:\d+ )?)*(?:\S+\.[a-z]|(?:the|my) )/i;
const DATA = /\.(?:[ct]sv|log|jsonl|ndjson)$/i;
/** A quoted word, or a number with no unit that the file might have in another. */
const VALUE =
  /(?<=["`])[^"`\s]+(?=["`])|(?<=\b(?:to|be|port|version|use) )\d+(?:\.\d+)*(?![\w%.]*[\w%]| ?(?:sec|min|hour|day|week|percent|cent|dollar|euro|[kmg]i?b))/gi;
const COMPOUND = /(?<![\w./-])\w+(?:[-:./]\w+)+/g;
const TAKES =
  /^(?:remove|delete|drop|get rid of|ditch|nuke|kill|put|stick) (.+?)((?: (?:from|in|into|of|at|to|on|under) .*)?)$/;
const TRIES = 2;

/** The model writes the new lines of one file, and panemate makes the diff. */
export const edit: Kind = async (situation) => {
  const { request, named, workspace } = situation;
  const words = unquoted(request);
  const clauses = clausesOf(request);
  const heading = OPENS_IN_FILE.exec(request)?.slice(1).find(Boolean)?.toLowerCase();
  const headed = heading && named.files.find((path) => path.toLowerCase().endsWith(`/${heading}`));
  const isInside = named.likely
    ? /\bin (?:the|my|our) (?:\S+ ){0,2}(?:file|script|config|settings)\b/i.test(words)
    : named.files.length > 0 && /\bin \S+\.\w|\bin (?:the )?\w+file\b/i.test(words);
  const isOfText = PIECE_OF_TEXT.test(words.toLowerCase());
  const deed = words.replace(PURPOSE, '').replace(/\S+\.[a-z]+\b|\b\w+ (?=script|job|step)/g, '');
  const isForShell = FOR_SED.test(words) || (SHELL_WORK.test(deed) && !isInside && !isOfText && !headed);
  if (!canEdit(situation) || named.hasHidden || isForShell || ASKS.test(clauses.at(-1) ?? '')) return undefined;
  if (
    named.files.length === 0 &&
    named.missing.length === 1 &&
    /^(?:write|create|make|add)$/.test(verbOf(clauses[0] ?? ''))
  )
    return creating(named.missing[0] as string, situation);
  if (clauses.some(handlesFile)) return undefined;
  const removes = REMOVES.test(words) && (isOfText || /\b(?:from|in|of|off)\b/i.test(words));
  const isEdit = (clause: string): boolean =>
    isChange(clause) ||
    (removes && clause.search(REMOVES) === 0) ||
    (Boolean(headed) &&
      clause === clauses[0] &&
      !ONLY_LOOKS.test(verbOf(clause)) &&
      !/^(?:count|check|open)$/.test(verbOf(clause))) ||
    /^(?:drop|take|move|get) .* (?:(?:on)?to \d|to (?:have|use|say|print) )|^keep .*\d/i.test(clause) ||
    (isInside && /^rename (?:the|our|my) (?!file|function|variable|class|method)\w+ to /i.test(clause));
  const isOther = (clause: string): boolean => isOrder(clause) && !isEdit(clause) && verbOf(clause) !== 'open';
  const isHandled = HANDLES.test(clauses[0] ?? '') && !/^(?:can|could|the|my|our) /i.test(clauses[0] ?? '');
  // No list has every verb, as "quote the variables" shows.
  const isOfCode = isOfText && !ONLY_LOOKS.test(words) && (/\btypo/.test(words) || !clauses.some(isRemark));
  const isStated = situation.isImplied || isOfCode || (givesValue(request) && !isHandled);
  if (!(isStated || clauses.some(isEdit) || clauses.some(describesWish)) || clauses.some(isOther)) return undefined;

  const path = headed || (await fileMeant(situation, words));
  const lines = path && !DATA.test(path) ? await workspace.linesOf(path) : undefined;
  // What is put in a file that holds only a number takes its place.
  const isValue = /^v?\d[\d.]*$/.test(lines?.join('\n') ?? '') && !/\b(?:add|append|insert)\b/i.test(words);
  const aim = { adds: ADDS.test(words) && !isValue, removes, keeps: !SHORTENS.test(words) && !isValue, request };
  const shown = path && lines ? partOf(path, lines, request, aim.adds) : [];
  const isWhole = shown[0]?.from === 0 && shown[0].to === lines?.length;
  if (!path || shown.length === 0 || (!isWhole && THROUGHOUT.test(words))) return undefined;
  const instruction = `Reply with only the new text of ${isWhole ? workspace.nameOf(path) : 'those lines'}, in a ${labelOf(path)} code block.`;
  return { facts: describeAll(shown, workspace), instruction, lead: (leader) => lead(shown, aim, situation, leader) };
};

export const givesValue = (request: string): boolean =>
  GIVES_VALUE.test(unquoted(request)) && !ONLY_LOOKS.test(unquoted(request));

/** In "get rid of the tmp file" and "stick the log in old", the file is not what is written in. */
function handlesFile(clause: string): boolean {
  const [, object = '', rest = ''] = TAKES.exec(unquoted(clause).toLowerCase()) ?? [];
  const namesFile = (text: string): boolean => /\w\.[a-z]|\b(?:readme|\w*file)\b/.test(text) || LOOSE_NAME.test(text);
  return namesFile(object) && !namesFile(rest);
}

async function fileMeant(situation: Situation, words: string): Promise<string | undefined> {
  const { request, named, workspace, recent } = situation;
  const [only, second] = named.files;
  // In "add notes.txt to the list", the file is what is moved.
  const [, object] = /\b(?:add|put|turn) (\S+) (?:to|in|into)\b/i.exec(words) ?? [];
  if (only && !second) return object && only.endsWith(`/${object}`) ? undefined : only;
  if (second) {
    // Of several files, it is the one that the change is "in" or "to".
    const mentioned = [...words.matchAll(/\b(?:in|to|into|edit|update|change) (\S+?)[,.:]?(?= |$)/gi)].map(
      ([, name]) => `/${name}`,
    );
    const meant = named.files.filter((path) => mentioned.some((name) => path.endsWith(name)));
    return meant.length === 1 && !/\.\w+,? (?:and|or) \S+\.\w/.test(words) ? meant[0] : undefined;
  }
  // In "update the config", nothing says how.
  if (named.likely && !named.missing[0] && !named.folders[0] && words.split(' ').length > 4) return named.likely;
  if (named.missing.length > 0 || NOT_TEXT_WORK.test(words.split(ASIDE)[0] ?? '')) return undefined;
  // What is said at a command's card is about that command.
  const last = situation.scope.thread.history.at(-1)?.message;
  if (last?.role === 'tool' && last.name === 'run_command' && !situation.isImplied && !situation.isSequel)
    return undefined;
  const suspects = (await failureHere(situation))?.shown.map(({ path }) => path) ?? [];
  return unnamedFile(request, [...new Set([...(recent.edited ?? []), ...suspects])], workspace, situation.isImplied);
}

async function lead(shown: Excerpt[], aim: Aim, situation: Situation, leader: Leader): Promise<Outcome> {
  const { workspace } = situation;
  const name = workspace.nameOf((shown[0] as Excerpt).path);
  const failure = await failureHere(situation);
  for (let tries = 1; ; tries++) {
    const reply = await leader.ask(tries > 1 ? { sampling: { temperature: 0.6 } } : {});
    const reading = await readChange(reply, shown, aim, leader, workspace);
    if ('reply' in reading) return reading.reply;
    const lacking = 'change' in reading ? shortfall(reading.change, aim, situation) : undefined;
    if ('change' in reading && (!lacking || tries === TRIES)) {
      const { status, stop, summary } = await applyChange(reading.change, leader, workspace);
      if (stop || status !== 'ok') return leader.giveUp(stop, `${name} is not changed. ${summary}`);
      const mayMend = failure?.shown.some(({ path }) => path === reading.change.path);
      return failure && mayMend
        ? confirmFix(failure.failed.command, [name], leader)
        : leader.conclude('succeeded', `Edited ${name}.${lacking ? ` The new text ${lacking}.` : ''}`);
    }
    if (tries === TRIES)
      return leader.conclude(
        'failed',
        `${name} is not changed: the model wrote no usable edit. Say which line, and how.`,
      );
    const fault = 'fault' in reading ? reading.fault : `That ${lacking}.`;
    leader.notify(askingAgain(fault));
    leader.tell(`${fault} Write the whole block again, with this change: ${situation.request}`);
  }
}

/** How a change plainly falls short of the request. */
function shortfall(change: Change, { removes }: Aim, situation: Situation): string | undefined {
  const isNewComment = (line: string): boolean =>
    /^\s*(?:#|;|\/[/*]|--|<!--|%|\{\/\*)/.test(line) && !change.before.includes(line);
  if (/(?<!un)comment(?: \S+)? out\b/i.test(situation.request) && !removes && !change.after.some(isNewComment))
    return 'comments nothing out';
  const [value, left] = [lackingValue(change, situation), removes && leftOver(change, situation.request)];
  return value ? `does not have ${value}` : left ? `still has \`${left}\`` : undefined;
}

/** Asked to remove "the prints", a small model removes one. */
function leftOver({ before, after }: Change, request: string): string | undefined {
  const [, object = '', rest = ''] = TAKES.exec(clausesOf(request)[0]?.replace(/^take out/i, 'remove') ?? '') ?? [];
  const isEvery =
    /^(?:all|every) |s$/.test(object) && !/\b(?:unused|duplicate\w*|first|last|except|but)\b/i.test(object);
  const names = isEvery ? (object.match(/[\w.]{3,}/g) ?? []).map((word) => word.replace(/s$/, '')) : [];
  const calls = (line: string): string[] => names.filter((name) => line.includes(`${name}(`) && !rest.includes(name));
  const gone = before.filter((line) => !after.includes(line)).flatMap(calls);
  return gone.find((name) => after.some((line) => calls(line).includes(name)));
}

/** A small model writes a value that it likes better. Undefined if any that the request spells out is in the new text. */
function lackingValue({ path, before, after }: Change, { request, named }: Situation): string | undefined {
  const [was, now] = [before.join('\n').toLowerCase(), after.join('\n').toLowerCase()];
  const compounds = SETTINGS.test(path) ? (request.match(COMPOUND) ?? []) : [];
  const values = [...(request.match(VALUE) ?? []), ...compounds].filter(
    (value) => !was.includes(value.toLowerCase()) && ![path, ...named.files].some((file) => file.includes(value)),
  );
  return values.some((value) => now.includes(value.toLowerCase())) ? undefined : values[0];
}

/** Only a program or a file of settings is worth it. For a few words, `echo` is quicker. */
function creating(path: string, { request, workspace, scope }: Situation): Work | undefined {
  const [clause = '', more] = clausesOf(request);
  const hasContent = /\b(?:that|which|to|for|with)\b/i.test(request) && !/\bempty\b/i.test(request);
  const isCode = languageOf(path) || /\.(?:ya?ml|toml|json|html|css)$/.test(path);
  // In "add a route to index.js", the file is one that was not found.
  const isElsewhere = new RegExp(
    String.raw`^add\b.* (?:to|in) \S*${escaped(basename(path))}| (?:for|of|from) \S*${escaped(basename(path))}`,
    'i',
  );
  const canWrite = scope.thread.offeredTools.canHave('write_file') && !workspace.visibility.whyHidden(path, 'file');
  if (!hasContent || !isCode || !canWrite || more || isElsewhere.test(clause)) return undefined;
  const name = workspace.nameOf(path);
  return {
    instruction: `Reply with only the text of ${name}, in a ${labelOf(path)} code block.`,
    async lead(leader) {
      const reply = await leader.ask();
      const block = firstBlock(reply.text);
      if (isCall(reply) || !block?.lines.length || (!block.isClosed && reply.reason === 'length')) return reply;
      const writesIt = block.lines.some(
        (line) => line.includes(name) && /^(?:cat|echo|printf|touch|tee)\b.*>|^touch /.test(line),
      );
      if (isShellLabel(block.label) && writesIt) return asCommand(reply);
      leader.remember(codeBlock(block.lines.join('\n'), block.label));
      const args = { path: name, content: `${block.lines.join('\n')}\n` };
      const { status, stop, summary } = await leader.callAside({ name: 'write_file', args });
      if (stop || status !== 'ok') return leader.giveUp(stop, `${name} is not written. ${summary}`);
      leader.recent.edited = [path];
      return leader.conclude('succeeded', `Wrote ${name}. It has not been run.`);
    },
  };
}
