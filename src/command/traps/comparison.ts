// "Nothing" can be the true answer. These tell when to doubt it, and which other command may stand in.
import { basename } from 'node:path';
import type { Rehearsed } from '../../core/rehearsal.js';
import { operandsOf, stagesOf } from './stage.js';
import { Wish } from './wish.js';

interface Tried {
  command: string;
  rehearsed?: Rehearsed;
}

export const DELETES = /(?:^|[\s|;&(])(?:rm|rmdir|unlink|shred|truncate|-delete|--delete|clean)(?:\s|$)/;
/** Their work is done when they say nothing, or shows in no file. */
const SILENT =
  /^(?:cd|export|unset|alias|unalias|source|\.|set|shopt|setopt|umask|ulimit|test|\[|true|sleep|jobs|history|wait|mkdir|touch|chmod|chown|chgrp|cp|mv|ln|cmp|diff|git|make|sync|clear)$/;
/** An error of one of these is never news about the user's work. */
export const PLUMBING =
  /^(?:find|xargs|[ef]?grep|awk|sed|cut|tr|sort|uniq|paste|wc|head|tail|cat|echo|printf|seq|expr|bc|basename|dirname)$/;
const SEARCHES = /^(?:find|[ef]?grep|rg|ls|cat|wc|xargs|sort|head|tail)$/;

/** Whether a command came to nothing in a way that may be its own fault. Not for one that deletes: more is not better. */
export function findsNothing(
  command: string,
  { output, errors, changes, reason }: Rehearsed,
  request: string,
): boolean {
  const stages = stagesOf(command);
  // With a reason, the output was left out.
  if (reason) return false;
  const onlyComplains = output === errors && stages.every(({ program }) => PLUMBING.test(program));
  const isEmpty = output.trim() === '' || onlyComplains || (output.trim() === '0' && stages.length > 1);
  if (!isEmpty || changes.length > 0 || DELETES.test(command) || stages.some(({ program }) => SILENT.test(program)))
    return false;
  // A search for the user's own words has found that they are not there.
  const asked = request.toLowerCase();
  const isAsked = (value: string): boolean =>
    (value.toLowerCase().match(/\d+|[a-z]{2,}/g) ?? []).every((word) => asked.includes(word) || SEARCHES.test(word));
  const isPlainSearch = stages.every(
    (stage) => SEARCHES.test(stage.program) && operandsOf(stage).every(({ value }) => isAsked(value)),
  );
  return stages.length > 0 && (!isPlainSearch || errors !== '');
}

/** Whether `command` drops a name or figure of the request that `earlier` had, deletes where that did not, or leaves its work undone. */
export function strays(
  { command, rehearsed }: Tried,
  { command: earlier, rehearsed: before }: Tried,
  request: string,
): boolean {
  const wish = new Wish(request);
  const deletes = DELETES.test(command) || rehearsed?.changes.some(({ kind }) => kind === 'deleted');
  const mayDelete =
    DELETES.test(earlier) || wish.says(/\b(?:delet|remov|eras|clea[rn]|mov|renam|rid|compress|g?zip|unpack)/);
  if (request && deletes && !mayDelete) return true;
  if (request && !wish.onlyLooks && before?.changes.length && rehearsed?.changes.length === 0) return true;
  const quotations = [...request.matchAll(/(?<!\w)(["'`])([^"'`]+)\1(?!\w)/g)].map(([, , text = '']) => text);
  const given = [...quotations, ...wish.names.map((name) => basename(name)), ...(request.match(/\b\d+/g) ?? [])];
  return given.some((text) => earlier.includes(text) && !command.includes(text));
}
