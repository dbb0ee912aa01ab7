import type { ShellFacts } from '../../core/shell.js';
import { COUNTING } from './counting.js';
import { FILES } from './files.js';
import { FIND_BOUNDS } from './find-bounds.js';
import { onFind, RUNS } from './find-line.js';
import { FIND_SYNTAX } from './find-syntax.js';
import { withInputKept } from './input-kept.js';
import { RANKING } from './ranking.js';
import { stagesAfter, stagesOf, type Trap } from './stage.js';
import { TEXT_TOOLS } from './text-tools.js';
import { Wish } from './wish.js';

export interface Mended {
  command: string;
  /** What was wrong, a phrase for each mend. */
  reasons: string[];
}

const TRAPS: Trap[] = [
  ...[...FIND_SYNTAX, ...FIND_BOUNDS].map(onFind),
  ...TEXT_TOOLS,
  ...COUNTING,
  ...RANKING,
  ...FILES,
];

/** The shell takes bare brackets for itself, so that the line cannot even be read. */
const BARE_BRACKETS = /^(find [^'"|;]*? )\( ((?:[^'"()|;]|'[^']*'|"[^"]*")+) \)(?= |$)/;
/** These change no file that they are given. A copy leaves its sources as they are. */
const ONLY_READS =
  /^(?:find|xargs|[ef]?grep|rg|z?cat|wc|ls|du|stat|file|tree|head|tail|sort|uniq|cut|tr|paste|awk|echo|printf|basename|dirname|cksum|(?:md5|sha\d+)sum|cp|mkdir)$/;
const KEEPS_VALUE = /\b(?:var|sav|stor|assign|set|captur|keep|put|remember)|\$|\b(?:in|into|to|as) (?:_|\w+$)/;
const MAX_MENDS = 8;
const MAX_LENGTH = 2000;

/**
 * Mends the slips that small models make in a command, where the shell's rules or the `request` leave no doubt.
 * Give a request only if the command is meant to do all of it. Never use this on a command that the user wrote.
 */
export function mendCommand(command: string, request: string, facts: ShellFacts): Mended {
  const mended: Mended = { command, reasons: [] };
  if (command.length > MAX_LENGTH) return mended;
  // With two searches, it is not plain which of them the request speaks of.
  const isPlain = request.length <= MAX_LENGTH && !/\bfind .*\bfind /s.test(command);
  const wish = new Wish(isPlain ? request : '');
  while (mended.reasons.length < MAX_MENDS) {
    const next = firstMend(mended.command, wish, facts);
    if (!next || next.command === mended.command) return { ...mended, reasons: [...new Set(mended.reasons)] };
    mended.command = next.command;
    mended.reasons.push(next.why);
  }
  return { command, reasons: [] };
}

function firstMend(line: string, wish: Wish, facts: ShellFacts): { command: string; why: string } | undefined {
  const [, captured] = /^[a-z_]+=\$\(((?:[^()'"\n]|'[^']*'|"[^"]*")+)\)$/.exec(line) ?? [];
  if (captured && wish.text && !wish.says(KEEPS_VALUE))
    return { command: captured.trim(), why: 'an assignment shows nothing' };
  if (BARE_BRACKETS.test(line)) {
    return { command: line.replace(BARE_BRACKETS, '$1\\( $2 \\)'), why: 'the shell would take the brackets' };
  }
  const kept = withInputKept(line, facts.cwd);
  if (kept !== line) return { command: kept, why: 'the text of the file would not reach the program' };
  for (const stage of stagesOf(line)) {
    if (facts.functions.has(stage.program)) continue;
    for (const trap of TRAPS) {
      const mend = trap(stage, wish, facts);
      if (!mend || (mend.isWider && !onlyReads(line))) continue;
      if (stage.isInner && mend.words.some((word) => word.startsWith('|'))) continue;
      return {
        command:
          line.slice(0, stage.start) +
          mend.words.filter(Boolean).join(' ') +
          line.slice((mend.endsPipeline && stagesAfter(stage).at(-1)?.end) || stage.end).replace(/^ ?;$/, ''),
        why: mend.why,
      };
    }
  }
  return undefined;
}

function onlyReads(line: string): boolean {
  const stages = stagesOf(line);
  const programs = stages.flatMap(({ program, args, next }) => [
    program,
    // A stage that could not be read has no name.
    next?.program ?? program,
    ...args.flatMap(({ value }, at) => (RUNS.test(args[at - 1]?.value ?? '') ? value : [])),
  ]);
  return programs.every((program) => ONLY_READS.test(program)) && !/-delete\b|\bsystem ?\(/.test(line);
}
