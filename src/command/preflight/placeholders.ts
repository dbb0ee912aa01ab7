import { resolve } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import type { CommandLine, SimpleCommand, Word } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { type Suspicion, shown } from './finding.js';
import { unquoted } from './unquoted.js';

const ANGLED = /(?<!<)<([a-z][\w.:/|-]{0,60})(?: [a-z]{1,20}){0,5}>(?![\w>&(])/gi;
const NOUNS =
  'token|key|password|secret|user(?:name)?|name|id|url|ip|address|host(?:name)?|domain|path|file|message|email';

/** What stands in for a real value inside a word. A weak sign is also ordinary text, or a tag. */
const SIGNS: { pattern: RegExp; weak?: boolean }[] = [
  { pattern: /(?<![\w./~-])(?:~?\/|\.\/)?(?:(?:full|absolute|your)\/)?path[/_]to[/_][\w./-]*/i },
  { pattern: /<(?:your|insert|enter)[ _-][\w -]{1,40}>/i },
  {
    pattern: new RegExp(
      `(?<![a-z\\d])your[_-]?(?:[a-z]+[_-]){0,3}(?:${NOUNS}|repo|server|project|bucket|branch|script|directory|folder)(?![a-z])[\\w-]*`,
      'i',
    ),
  },
  { pattern: /^\{[a-z]+_[a-z_]+\}$/, weak: true },
  { pattern: /\b(?:REPLACE_?ME|(?:[A-Z]+_){0,3}(?:TOKEN|KEY|PASSWORD|NAME|URL|ID)_HERE)\b/ },
  { pattern: new RegExp(`<(?:[a-z]+[ _-]){0,3}(?:${NOUNS})>(?!.*</)`, 'is'), weak: true },
];

/** Words of a synopsis. To a shell they are globs of one letter, which nobody writes so. */
const BRACKETED =
  /^\[(options?|flags?|args?|arguments?|command|pattern|directory|pid|port|(file|user|host)_?(name)?|[a-z]{3,}_[a-z_]{3,})(\.\.\.)?\](\.\.\.)?$/i;

/** Their first operand is a pattern or a script, which may well be looking for a placeholder. */
const SEARCHERS = /^([efz]?grep|rg|ag|ack|fd|g?sed|[gm]?awk|jq|perl|tr)$/;
/** Flags whose value is a pattern, code or prose. */
const TEXT_FLAGS = /^(-[a-z]*[cem]|-[SG]|--(message|grep|regexp|expression|title|body)|-i?(name|path|regex))$/;

/** `parses` tells whether `line` is a true reading. If so, `<file>` counts only where it was read as a redirect. */
export function checkPlaceholders(source: string, line: CommandLine, parses: boolean, facts: ShellFacts): Suspicion[] {
  const exists = (path: string): boolean =>
    targetStats(
      resolve(
        facts.cwd,
        path.replace(/^~/, () => facts.environment.HOME ?? '~'),
      ),
    ) !== undefined;
  const inputs = line.commands.flatMap(({ redirects }) => redirects.filter(({ operator }) => operator === '<'));
  const isFaulty = (name: string): boolean =>
    !parses || (!exists(name) && inputs.some(({ target }) => target.text === name.split('|')[0]));
  const written = line.commands.flatMap(({ args, redirects }) => [
    ...args,
    ...redirects.filter(({ operator }) => operator !== '<').map(({ target }) => target),
  ]);
  const angled = [...unquoted(source).matchAll(ANGLED)]
    .filter(([, name = '']) => isFaulty(name))
    // Another part of the line may make the file that is read.
    .map(([whole, name]) => placeholder(whole, !parses || !written.some(({ text }) => text === name)));
  return [...angled, ...line.commands.flatMap((command) => inWords(command, exists))];
}

function inWords(command: SimpleCommand, exists: (path: string) => boolean): Suspicion[] {
  const { name, program = '', args, assignments, redirects, context } = command;
  const isSearch = SEARCHERS.test(program) || (program === 'git' && args[0]?.text === 'grep');
  const operands = readFlags(args, { values: '-A -B -C -m -F -v' }).operands.slice(program === 'git' ? 1 : 0);
  const patterns = isSearch
    ? [operands[0], ...args.filter((word, index) => /^s\W|\{/.test(word.text) || args[index - 1]?.text === '-e')]
    : [];
  const isText = (word: Word): boolean =>
    args.includes(word) &&
    (/^(echo|printf|mkdir)$/.test(program) || TEXT_FLAGS.test(args[args.indexOf(word) - 1]?.text ?? ''));
  const words = [
    ...(name ? [name] : []),
    ...args.filter((word) => !patterns.includes(word)),
    ...assignments.flatMap(({ values }) => values),
    ...redirects.filter(({ effect }) => effect !== 'text').map(({ target }) => target),
  ];
  return words.flatMap((word) => {
    const isGlob = word.parts.some(({ kind }) => kind === 'glob');
    if (isGlob && BRACKETED.test(word.text)) return placeholder(word.text, true);
    const text = word.parts.map((part) => (part.kind === 'text' || part.kind === 'tilde' ? part.text : '_')).join('');
    const sign = SIGNS.find(({ pattern }) => pattern.test(text));
    const match = sign?.pattern.exec(text);
    if (!sign || !match || (sign.weak && /^(echo|printf)$/.test(program))) return [];
    const upToMatch = text.slice(0, match.index) + match[0].replace(/(?<=path\/to)\/.*/, '');
    const folder = upToMatch + (/^[^/]*/.exec(text.slice(upToMatch.length))?.[0] ?? '');
    if (!context.remote && exists(folder.replace(/^[\w-]+=/, ''))) return [];
    // In a name such as `fix-your-name-bug`, the words are only words.
    const isInName = /^[a-z-]+-$/.test(text.slice(0, match.index)) && !/key|token/i.test(match[0]);
    return placeholder(match[0], !sign.weak && !isInName && !isText(word));
  });
}

function placeholder(text: string, sure: boolean): Suspicion {
  return {
    sure,
    message: `${shown(text)} ${sure ? 'is' : 'looks like'} a placeholder.`,
    help: 'Put the real value in its place. If you do not know it, look it up or ask the user.',
  };
}
