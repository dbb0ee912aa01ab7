import type { Redirection } from 'unbash';
import { expandBraces } from './braces.js';
import type { Context, Redirect } from './command.js';
import { decodePart, decodeWord, type WordScope } from './decode.js';
import { plainWord, wordOf } from './word.js';

export function decodeRedirect(node: Redirection, scope: WordScope): Redirect[] {
  if (node.descriptor?.type === 'FileDescriptorVariable') scope.doubt(`sets ${node.descriptor.name}`);
  const { operator } = node;
  const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : undefined;
  if (node.type === 'HereDoc') {
    const parts = node.body.parts?.flatMap((part) => decodePart(part, true, scope));
    return [{ operator, descriptor, effect: 'text', target: parts ? wordOf(parts) : plainWord(node.body.text) }];
  }
  return (node.target ? expandBraces(node.target) : []).map((word) => {
    const target = decodeWord(word, scope);
    return { operator, descriptor, effect: effectOf(operator, target.value), target };
  });
}

function effectOf(operator: string, target: string | undefined): Redirect['effect'] {
  if (operator === '<<<') return 'text';
  if (operator.endsWith('&') && /^(\d+-?|-)$/.test(target ?? '')) return 'duplicate';
  if (operator === '<' || operator === '<&') return 'read';
  return operator.endsWith('>>') || operator === '<>' ? 'append' : 'overwrite';
}

/** The context of a command whose input and output go through these redirects. */
export function redirected(context: Context, redirects: Redirect[]): Context {
  let { input, captured } = context;
  for (const { effect, descriptor, target } of redirects) {
    if (effect === 'text' && !descriptor) input = { pipedFrom: input.pipedFrom, text: target };
    if (effect === 'read' && !descriptor) input = { pipedFrom: input.pipedFrom, file: target };
    if ((effect === 'overwrite' || effect === 'append') && (descriptor ?? 1) === 1) captured = true;
  }
  return { ...context, input, captured };
}
