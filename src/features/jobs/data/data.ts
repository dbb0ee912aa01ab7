import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { basename, delimiter, extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { findExecutable } from '../../../command/preflight/executables.js';
import { mendCommand } from '../../../command/traps/mend.js';
import { LOOSE_NAME } from '../../../facts/cues.js';
import { codeBlock } from '../../../facts/excerpt.js';
import { describeHead, startOf } from '../../../facts/glance.js';
import { isShellLabel } from '../../../stream/shell-block.js';
import { namesInFolder } from '../../../system/names.js';
import { quoteFish, quotePosix } from '../../../terminal/subprocess/quoting.js';
import { asCommand, type Block, firstBlock } from '../blocks.js';
import { clausesOf, isOrder, unquoted, verbOf } from '../clauses.js';
import { asksForFigure, mayFollowOn } from '../cues.js';
import { hasWorked, isCall, type Leader, printedBy } from '../leader.js';
import type { Kind, Outcome, Situation, Work } from '../situation.js';
import { describeFields } from './fields.js';
import { describeTable, queryIn, sqliteWords } from './query.js';
import { isNumber, type Table, tableIn } from './table.js';

export const DATA = /\.(?:[ct]sv(?:\.gz)?|xls[xm]|json|jsonl|ndjson|log)$/i;
const PACKED = /\.(?:gz|xls[xm])$/i;
const LOOKS_UP = /^(?:which|whos?|whose|when|whats?|list|show|find)\b/i;
const NOT_A_QUESTION =
  /\b(?:save|write|export|convert|delete|remove|rename|move|copy|create|into|summari[sz]e|explain|why|plot|chart|lines(?!.* (?:say|contain|mention|with|match|have \w))|many bytes|size|header|format)\b|>\s*\S+\.\w/i;
const ABOUT_MACHINE = /\b(?:files?|folders?|director\w+|commits?|branch\w*|process\w*|disk|memory|ports?)\b/i;
/** Many a table has a column of such a name. */
const OF_MACHINES =
  /\b(?:user|name|date|day|time|status|size|byte|type|host|ip|path|count|total|number|line|error|version|package|container|job|test|method|cpu|core)s?\b/gi;
const TOOL = /\b(awk|jq|grep|python|perl|cut|sed|mlr)3?\b/i;
/** A sum of no rows. */
const ONLY_HEADING = /^.*\n[- ]+$/;
/** It would pass off the model's own figure as the file's. */
const ONLY_ECHO = /^(?:cat \S+ \| )?(?:echo|printf) [^$`|<;&]*$/;
const ONLY_ZERO = /^(?:.*\n-+\n)?\s*0(?:\.0+)?$/;
/** What sqlite says of a blank line. */
const SHORT_ROW = /^.*: expected \d+ columns but found 1 - .*\n/gm;
const TRIES = 2;
const MAX_ROWS = 60;

/** A command computes the answer, and its output is the answer. No figure passes through the model. */
export const answerFromData: Kind = async (situation) => {
  const { request, named, workspace, recent } = situation;
  const words = unquoted(request);
  const likely = named.likely && DATA.test(named.likely) ? named.likely : onlyDataIn(situation);
  const follows = named.files.length === 0 && !likely && mayFollowOn(request) && (await goesOn(situation));
  const isQuestion = asksForFigure(words) || LOOKS_UP.test(request) || follows || situation.isImplied;
  const [first = '', ...more] = clausesOf(request);
  if ([first, ...more].some(isOtherWork) || /\b(?:should|must)\b/i.test(words)) return undefined;
  if (!isQuestion || NOT_A_QUESTION.test(withoutNames(words)) || named.files[1] || named.missing[0] || named.hasHidden)
    return undefined;
  if (more.length > 0 && /^(?:sort|print)$/.test(verbOf(first)) && !asksForFigure(first) && !LOOKS_UP.test(first))
    return undefined;
  const path = named.files[0] ?? likely ?? (follows ? recent.data : await tableAskedOf(situation));
  if (!path || !DATA.test(path) || workspace.kindOf(path) !== 'file') return undefined;

  const table = await tableIn(path, workspace, request);
  const isOfColumns = table && (mentionsOf(table, request) > 0 || holdsWordOf(table, request));
  if (!asksForFigure(words) && !follows && !isOfColumns) return undefined;
  const tool = TOOL.exec(words.replace(/\S+\.\w+/g, ''))?.[0];
  const usesSql = table && !tool && (await canQuery(table, situation));
  // These need more care than one short command takes.
  if (table?.isDoubtful || (!usesSql && (table?.printer || PACKED.test(path)))) return undefined;
  return usesSql ? byQuery(table, situation) : byCommand(path, table, tool, situation);
};

function onlyDataIn({ named: { folders }, request }: Situation): string | undefined {
  const [only, other] = folders.flatMap((folder) => namesInFolder(folder).map((name) => join(folder, name)));
  return only && !other && DATA.test(only) && !/\b(?:files|big\w*|large\w*|space)\b/i.test(request) ? only : undefined;
}

/** In "the sales export" and export.csv, nothing is to be exported. */
const withoutNames = (words: string): string =>
  words
    .toLowerCase()
    .replace(/\b(?:don['’]?t|do not|no need to) .*/, '')
    .replace(new RegExp(LOOSE_NAME, 'g'), '')
    .replace(/(?<!> *)(?<!\S)\S+\.\w+/g, '');

function isOtherWork(clause: string): boolean {
  return (
    isOrder(clause) &&
    !/^(?:show|list|sort|count|give|use|print|tell|find|get|check|open|grab|take|point)$/.test(verbOf(clause)) &&
    !/^add up/i.test(clause)
  );
}

/** Whether a request that starts with "and" or "now" is still about the last one's file. */
async function goesOn({ request, recent, workspace }: Situation): Promise<boolean> {
  if (!recent.data || ABOUT_MACHINE.test(request) || workspace.kindOf(recent.data) !== 'file') return false;
  const held = new Set((await startOf(recent.data, workspace))?.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const words = request
    .toLowerCase()
    .match(/[\p{L}\p{N}]{3,}/gu)
    ?.filter((word) => !/^(?:and|the|for|now)$/.test(word));
  return (
    TOOL.test(request) ||
    asksForFigure(request) ||
    (words ?? []).some((word) => held.has(word) || held.has(word.replace(/s$/, '')))
  );
}

/** How many of a table's columns, and whether its name, the request has. */
function mentionsOf({ name, columns }: Table, request: string): number {
  const text = request
    .toLowerCase()
    .replace(/\S+\.\w+/g, '')
    .replaceAll('_', ' ');
  const has = (word: string): boolean =>
    new RegExp(`\\b${word.replaceAll('_', ' ').trim().replace(/s$/, '')}s?\\b`).test(text);
  return [name, ...columns.map((column) => column.name)].filter((word) => word.length > 2 && has(word)).length;
}

/** Whether the request has a value that one of the table's columns holds. */
function holdsWordOf({ columns }: Table, request: string): boolean {
  const words = new Set(request.toLowerCase().match(/\p{L}{3,}/gu));
  return columns.some(({ values }) => values.some((value) => words.has(value.toLowerCase())));
}

/** The one table here of which the request names two things, or one that a machine does not have too. */
async function tableAskedOf({ request, workspace, isImplied }: Situation): Promise<string | undefined> {
  if (ABOUT_MACHINE.test(request)) return undefined;
  const paths = (await workspace.files())
    .filter((path) => DATA.test(path) && !PACKED.test(path) && workspace.kindOf(path))
    .slice(0, 20);
  const tables = (await Promise.all(paths.map((path) => tableIn(path, workspace, '')))).filter(
    (table) => table !== undefined,
  );
  const own = asksForFigure(request) ? request.replace(OF_MACHINES, '') : '';
  const fitOf = (table: Table): number => {
    const fit = mentionsOf(table, request) + Number(holdsWordOf(table, request));
    return fit > 1 || isImplied || mentionsOf(table, own) > 0 || holdsWordOf(table, own) ? fit : 0;
  };
  const [best, next] = tables.map((table) => ({ table, fit: fitOf(table) })).sort((a, b) => b.fit - a.fit);
  return best && best.fit > (next?.fit ?? 0) ? best.table.path : undefined;
}

/** sqlite reads only UTF-8, and no JSON after a byte order mark. */
async function canQuery({ path, printer }: Table, { workspace }: Situation): Promise<boolean> {
  if (!findExecutable('sqlite3', (workspace.environment.PATH ?? '').split(delimiter).filter(Boolean))) return false;
  if (printer) return true;
  const start = await buffer(createReadStream(path, { end: 60_000 }));
  const lines = start.subarray(0, start.lastIndexOf('\n') + 1 || undefined);
  return (
    isUtf8(lines) &&
    !lines.includes(0) &&
    !(/json/i.test(extname(path)) && start[0] === 0xef) &&
    !/\r[^\n]/.test(lines.toString())
  );
}

/** Asked "how many litres", a small model counts the rows. */
function sumAskedFor({ columns }: Table, request: string): string {
  const [, word] = /\bhow (?:many|much) (\w+)/.exec(request.toLowerCase()) ?? [];
  const column = columns.find(({ name, values }) => name === word && values.some(isNumber));
  const isOther =
    /\b(?:average|avg|mean|median|max\w*|min|minimum|most|least|\w{3,}est|typical\w*|usual\w*|than|between|per)\b/i.test(
      request,
    );
  return column && !isOther ? `, using SUM(${column.name})` : '';
}

/** A small model writes SQL far better than awk, and sqlite knows the quotes of CSV. */
function byQuery(table: Table, situation: Situation): Work {
  const { request, workspace, place } = situation;
  const quoteForShell = place.program === 'fish' ? quoteFish : quotePosix;
  // In double quotes, SQL's own single ones stay readable.
  const quote = (word: string): string =>
    word === ':memory:'
      ? word
      : word.includes("'") && !/["`\\!]|\$[^.']/.test(word) && place.program !== 'fish'
        ? `"${word}"`
        : quoteForShell(word);
  const instruction = `Reply with only one SQLite query${sumAskedFor(table, request)}, in a sql code block.`;
  const commandIn = ({ lines }: Block): string | undefined => {
    const query = queryIn(lines, table);
    if (!query) return undefined;
    const words = sqliteWords(table, workspace.nameOf(table.path), query);
    return [...(table.printer ? [table.printer] : []), words]
      .map((command) => command.map(quote).join(' '))
      .join(' | ');
  };
  return {
    facts: [describeTable(table, request)],
    instruction,
    lead: (leader) => lead(table.path, commandIn, instruction, leader),
  };
}

async function byCommand(
  path: string,
  table: Table | undefined,
  tool: string | undefined,
  situation: Situation,
): Promise<Work> {
  const { request, workspace, scope } = situation;
  const name = workspace.nameOf(path);
  const fields = await describeFields(path, table, request, workspace);
  // grep would find a field's value in other fields too.
  const namesField = fields?.match(/(?<=\$\d+=)[a-z]\w+/g)?.some((field) => request.toLowerCase().includes(field));
  const means = tool ?? (table?.hasQuotes ? 'python3' : (table?.separator || namesField) && 'awk');
  const instruction = `Reply with only one command that reads ${name} and prints the answer${means ? `, using ${means}` : ''}, in a bash code block.`;
  const form = fields ?? (await describeHead(path, workspace));
  const facts = await scope.shell.facts();
  const commandIn = ({ label, lines }: Block): string | undefined => {
    if (!label || !isShellLabel(label)) return undefined;
    const command = reading(name, lines.join('\n').trim());
    return facts ? mendCommand(command, request, facts).command : command;
  };
  return { facts: form ? [form] : [], instruction, lead: (leader) => lead(path, commandIn, instruction, leader) };
}

/** A small model drops the file's folder, or the file, and the command would then wait for the keyboard. */
function reading(name: string, command: string): string {
  if (!/^\w[\w./-]*$/.test(name)) return command;
  const words = command.split(/(?<=[\s<'"])|(?=[\s|;)'"])/);
  if (command.includes(extname(name))) return words.map((word) => (word === basename(name) ? name : word)).join('');
  return `cat ${name} | ${/^echo "?\$\((.*)\)"?$/s.exec(command)?.[1] ?? command}`;
}

async function lead(
  path: string,
  commandIn: (block: Block) => string | undefined,
  instruction: string,
  leader: Leader,
): Promise<Outcome> {
  leader.recent.data = path;
  for (let tries = 1; ; tries++) {
    const reply = await leader.ask(tries > 1 ? { sampling: { temperature: 0.6 } } : {});
    const block = firstBlock(reply.text) ?? { label: 'sql', lines: reply.text.split('\n'), isClosed: true };
    const written = isShellLabel(block.label) ? asCommand(reply).calls[0]?.args.command : undefined;
    const command = isCall(reply) ? undefined : (commandIn(block) ?? written);
    if (typeof command !== 'string' || ONLY_ECHO.test(command) || (!block.isClosed && reply.reason === 'length'))
      return reply;
    leader.remember(codeBlock(block.lines.join('\n'), block.label));
    const verdict = await leader.callAside({ name: 'run_command', args: { command } });
    if (verdict.stop) return leader.giveUp(verdict.stop, verdict.summary);
    // One that was sent back is in the thread already.
    const result = verdict.isMistake ? '' : `Result:\n${verdict.output}\n`;
    const printed = printedBy(verdict, leader.scope).replace(SHORT_ROW, '');
    // `grep -c` ends with 1 when its answer is 0.
    const hasRun = hasWorked(verdict) || (verdict.exitCode === 1 && printed === '0');
    // A wrong field or spelling counts nothing, so a lone 0 must come twice.
    const hasAnswer =
      hasRun && /[^\s-]/.test(printed) && !ONLY_HEADING.test(printed) && (tries === TRIES || !ONLY_ZERO.test(printed));
    if (hasAnswer) return leader.conclude('succeeded', codeBlock(firstRows(printed), 'text'), result);
    if (tries === TRIES || (verdict.exitCode === undefined && !verdict.isMistake)) {
      const ending = hasRun ? 'printed nothing' : 'did not work';
      return leader.conclude(
        'failed',
        `There is no answer: the command ${ending}.`,
        `${result}[panemate: That gave no answer.]`,
      );
    }
    leader.tell(`${result}That may be wrong. Try another way.`, { instruction });
  }
}

function firstRows(text: string): string {
  const rows = text.split('\n').map((row) => row.trimEnd());
  return [
    ...rows.slice(0, MAX_ROWS),
    ...(rows.length > MAX_ROWS ? [`… ${rows.length - MAX_ROWS} more rows`] : []),
  ].join('\n');
}
