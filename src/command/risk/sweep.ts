import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { childOf } from '../../system/paths.js';
import type { Word } from '../syntax/command.js';
import { commandsIn, plainWord } from '../syntax/word.js';
import { type Call, callOf, textsOf } from './call.js';
import { inputs, printsMatches, SEARCHERS } from './file-roles.js';
import { brief } from './finding.js';
import { fitsWildcard } from './glob.js';
import { isOn } from './rule.js';
import { type Shown, type Visibility, WHY_HIDDEN } from './visibility.js';

const MAX_NAMES = 20_000;
const MAX_PEEKED_BYTES = 1024 * 1024;
/** What was installed or committed, and holds most of a project's names. */
const PASSED_OVER = /^(\.git|node_modules|site-packages|__pycache__)$/;
const RECURSIVE = '-r -R --recursive --dereference-recursive -d --directories';

/** Whether the command opens every file below a folder. */
export function isSweep(call: Call): boolean {
  if (call.program === 'diff') return call.args.has('-r --recursive');
  if (printsArchive(call)) return true;
  return call.program === 'grep' ? call.args.has(RECURSIVE) : isOn(SEARCHERS, call);
}

function printsArchive({ program, args }: Call): boolean {
  const isOutput = ({ text }: Word): boolean => text === '-' || text === '/dev/stdout';
  if (program === 'zip') return args.operands.slice(0, 1).some(isOutput);
  return program === 'tar' && args.has('-c --create') && args.valuesOf('-f --file').every(isOutput);
}

/** The files below some folders that a command opens. */
export interface Sweep {
  roots: Word[];
  opensDotFiles: boolean;
  followsLinks: boolean;
  /** Globs for names. With none, every file is wanted. */
  wanted: string[];
  unwanted: string[];
}

/** Each sweep that a command prints from: its own, and those of the commands that list `files` for it. */
export function sweepsOf(call: Call, files: Word[]): Sweep[] {
  if (isOn(SEARCHERS, call) && !printsMatches(call)) return [];
  const listers = files.flatMap(commandsIn).filter(({ program = '' }) => /^(find|fd|ls|grep|rg|git)$/.test(program));
  const calls = listers.map((lister) => callOf(lister.program ?? '', lister.args, lister, call.site));
  return [...[call].filter(isSweep), ...calls.filter((one) => one.program !== 'grep' || isSweep(one))].map((one) => ({
    ...sweepOf(one),
    ...(one === call ? {} : { followsLinks: true }),
  }));
}

function sweepOf(call: Call): Sweep {
  const { program, args, words } = call;
  const takesPattern = program === 'fd' || isOn(SEARCHERS, call);
  const given = takesPattern ? inputs(call) : program === 'git' ? [] : args.operands;
  const isPlainChoice = !words.some(({ text }) => /^(!|-not|-o|-or)$/.test(text));
  return {
    roots: given.length > 0 ? given : [plainWord('.')],
    opensDotFiles:
      !/^(rg|ag|fd|ls)$/.test(program) || args.has('--hidden -u -. --unrestricted -g --glob --iglob -a -A'),
    followsLinks: program === 'diff' || args.has('-R --dereference-recursive -L --follow'),
    wanted: isPlainChoice ? textsOf(call, '--include -name') : [],
    unwanted: textsOf(call, '--exclude --exclude-dir'),
  };
}

/** The first hidden file below `root` that the command would print from. */
export function hiddenInSweep(root: string, sweep: Sweep, call: Call, visibility: Visibility): Shown | undefined {
  const { opensDotFiles, followsLinks, wanted, unwanted } = sweep;
  const fits = (globs: string[], name: string): boolean => globs.some((glob) => fitsWildcard(glob, name));
  const folders = [root];
  let count = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (++count > MAX_NAMES) return tooMany(root, visibility);
      const { name } = entry;
      if ((name.startsWith('.') && !opensDotFiles) || PASSED_OVER.test(name) || fits(unwanted, name)) continue;
      const path = childOf(folder, name);
      if (entry.isDirectory()) folders.push(path);
      else if (wanted.length === 0 || wanted.some((glob) => /[[{]/.test(glob)) || fits(wanted, name)) {
        const isLink = entry.isSymbolicLink();
        const hidden = isLink ? followsLinks && visibility.whyHidden(path, 'file') : visibility.whyPrivate(path);
        if (hidden && mayMatch(path, call))
          return { hidden, reason: `reads ${brief(path)}, which ${WHY_HIDDEN[hidden]}` };
      }
    }
  }
  return undefined;
}

/** In a project the shallow files have been seen by then, and credentials lie shallow. */
function tooMany(root: string, visibility: Visibility): Shown | undefined {
  if (!visibility.whyHidden(root, 'tree')) return undefined;
  return { hidden: 'credentials', reason: `reads more files in ${brief(root)} than can be checked for credentials` };
}

/** Most projects have a `.env`, and a search for plain words that are not in it should not ask. */
function mayMatch(path: string, call: Call): boolean {
  const given = call.args.valuesOf('-e --regexp');
  const first = call.program === 'git' ? 1 : 0;
  const patterns = given.length > 0 ? given : call.args.operands.slice(first, first + 1);
  const choices = patterns.flatMap(({ value = '' }) => value.split(/\\?\|/));
  // Of a pattern with no repeats, sets or groups, every run of letters must be in the file.
  const isPlain = choices.length > 0 && choices.every((choice) => /^(?:[\w .:=,'"/@#^$-]|\.\*)+\(?$/.test(choice));
  if (!isOn(SEARCHERS, call) || !isPlain || call.args.has('-v --invert-match -f --file --passthru')) return true;
  try {
    const found = statSync(path);
    if (!found.isFile() || found.size > MAX_PEEKED_BYTES) return true;
    const text = readFileSync(path, 'latin1').replaceAll('\0', '').toLowerCase();
    return choices.some((choice) => (choice.toLowerCase().match(/\w+/g) ?? []).every((word) => text.includes(word)));
  } catch {
    return true;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
