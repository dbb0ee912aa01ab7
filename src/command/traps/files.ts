// What the files here show a command to get wrong.

import type { Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import { type Argument, hasFlag, operandsOf, type Trap, withArgument, withFlag, wordsOf } from './stage.js';

/** `null` where the word's meaning is known only once the line runs. */
function statsOf({ raw, value }: Argument, { cwd }: ShellFacts): Stats | undefined | null {
  return /[$`*?[{~]/.test(raw) ? null : targetStats(resolve(cwd, value));
}

const needlessSudo: Trap = ({ program, args }, _, facts) => {
  if (program !== 'sudo' || process.geteuid?.() !== 0 || !/^[a-z]/.test(args[0]?.value ?? '')) return undefined;
  const why = 'sudo is not installed, and root needs none';
  return findExecutable('sudo', pathFolders(facts)) ? undefined : { words: args.map(({ raw }) => raw), why };
};

const missingParent: Trap = (stage, _, facts) => {
  if (stage.program !== 'mkdir' || hasFlag(stage, 'pm', /parents|mode/) || stage.start > 0) return undefined;
  const [first] = operandsOf(stage);
  const parent = first && { raw: first.raw, value: dirname(first.value) };
  return parent && statsOf(parent, facts) === undefined
    ? withFlag(stage, '-p', 'the parent folder is not there')
    : undefined;
};

const standInPath: Trap = (stage, wish, facts) => {
  const path = stage.args.find((arg) => arg.value.startsWith('/path/to/') && !wish.text.includes(arg.value));
  const name = path?.value.slice('/path/to/'.length).replace(/^your[/_]/, '');
  if (!path || !name || !/^[\w./-]+$/.test(name)) return undefined;
  const why = `${path.value} is a stand-in`;
  const isNamed = wish.text.split(/[\s,"'`]+/).some((word) => word.replace(/[/.?]$/, '') === name.replace(/\/$/, ''));
  if (isNamed && statsOf({ raw: name, value: name }, facts)) return withArgument(stage, path, `./${name}`, why);
  const isHere = /^(?:folder|dir(?:ectory)?)\/?$/.test(name) && wish.says(/\bhere\b|\b(?:this|current) (?:folder|dir)/);
  const looks = /^(?:find|ls|grep|du|tree)$/.test(stage.program);
  return isHere && looks ? { ...withArgument(stage, path, '.', why), isWider: true } : undefined;
};

const folderAsFile: Trap = (stage, wish, facts) => {
  const operands = operandsOf(stage);
  const read = { cp: operands.slice(0, -1), grep: operands.slice(1) }[stage.program];
  if (
    !read ||
    stage.start > 0 ||
    hasFlag(stage, 'rRatdefABCm', /recursive|archive|target|directories/) ||
    wish.depth === 'flat'
  )
    return undefined;
  return read.some((path) => statsOf(path, facts)?.isDirectory())
    ? withFlag(stage, '-r', 'that is a folder')
    : undefined;
};

const linkBackwards: Trap = (stage, _, facts) => {
  const [target, name, other] = operandsOf(stage);
  if (stage.program !== 'ln' || stage.start > 0 || !target || !name || other || hasFlag(stage, 'f', /force/))
    return undefined;
  // A relative target is read from the link's folder.
  const isComparable = target.value.startsWith('/') || dirname(name.value) === '.';
  if (!isComparable || statsOf(target, facts) !== undefined || !statsOf(name, facts)?.isFile()) return undefined;
  const words = wordsOf(stage).map((word) => (word === target.raw ? name.raw : word === name.raw ? target.raw : word));
  return { words, why: 'the target comes first' };
};

const archiveFlagOrder: Trap = (stage) => {
  const [flags] = stage.args;
  if (stage.program !== 'tar' || !flags || !/^-[cxtvzjJp]*f[cxtvzjJp]+$/.test(flags.raw)) return undefined;
  return withArgument(
    stage,
    flags,
    `${flags.raw.replace('f', '')}f`,
    'what follows -f would be the name of the archive',
  );
};

const keepOriginal: Trap = (stage, wish) => {
  const isPacker = /^(?:gzip|gunzip|bzip2|bunzip2|xz|unxz)$/.test(stage.program) && operandsOf(stage).length > 0;
  if (!isPacker || hasFlag(stage, 'kclt', /keep|stdout/)) return undefined;
  const keeps = wish.says(
    /\b(?:keep\w*|retain\w*|preserv\w+|(?:without|not|n't) (?:delet|remov)\w+) (?:the |its )?(?:original|source|input)s?\b(?! (?:name|time|perm))/,
  );
  return keeps ? withFlag(stage, '-k', 'the original would be deleted') : undefined;
};

export const FILES = [
  needlessSudo,
  missingParent,
  standInPath,
  folderAsFile,
  linkBackwards,
  archiveFlagOrder,
  keepOriginal,
];
