import { dirname } from 'node:path';
import { type Call, knownFlags, pathsIn, unfollowed } from '../call.js';

export function rm(call: Call): void {
  const read = knownFlags(call, {
    switches: `-r -R -f -i -I -v -d -x --recursive --force --interactive --verbose --dir --one-file-system
      --preserve-root --no-preserve-root`,
  });
  call.plan.meansToDelete = true;
  const isRecursive = read.has('-r -R --recursive');
  for (const operand of pathsIn(read.operands)) {
    if (/(^|\/)\.\.?\/*$/.test(operand)) continue;
    const path = unfollowed(call, operand);
    const isSpared = !isRecursive && !read.has('-d --dir') && call.plan.disk.kindAt(path) === 'folder';
    if (!isSpared || call.plan.disk.isGuess(path)) call.plan.delete(path, isRecursive);
    saveLinkBeforeSlash(call, operand);
  }
}

export function rmdir(call: Call): void {
  const read = knownFlags(call, { switches: '-p -v --parents --verbose --ignore-fail-on-non-empty' });
  for (let operand of pathsIn(read.operands)) {
    do {
      const path = unfollowed(call, operand);
      if (call.plan.disk.kindAt(path) === 'folder' || call.plan.disk.isGuess(path)) call.plan.delete(path, false);
      operand = dirname(operand);
    } while (read.has('-p --parents') && operand !== dirname(operand));
  }
}

/** Systems differ on whether `link/` means the link or the folder behind it. */
export function saveLinkBeforeSlash(call: Call, operand: string): void {
  if (!/[^/]\/+$/.test(operand)) return;
  const path = unfollowed(call, operand.replace(/\/+$/, ''));
  if (call.plan.disk.kindAt(path) === 'link') call.plan.replace(path, 'unknown');
}
