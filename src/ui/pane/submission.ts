import { nearest } from '../../core/nearest.js';

export type Submission =
  { kind: 'request' } | { kind: 'command'; name: string; argument: string } | { kind: 'unknown'; message: string };

const COMMAND = /^\/([\w-]*)(?:\s+(.*))?$/s;

/** Tells a /command from a request that begins with a path, such as `/tmp is full`. At a card, a path alone is a reply. */
export function readSubmission(
  text: string,
  names: string[],
  exists: (path: string) => boolean,
  atCard = false,
): Submission {
  const [, name, argument = ''] = COMMAND.exec(text) ?? [];
  if (name === undefined) return { kind: 'request' };
  if (names.includes(name)) return { kind: 'command', name, argument };
  if ((argument || (atCard && name)) && exists(`/${name}`)) return { kind: 'request' };
  const meant = nearest(name, names) ?? names.find((known) => name && known.startsWith(name));
  // A sentence about a folder on another host.
  if (!meant && ((atCard && name) || /\s/.test(argument))) return { kind: 'request' };
  const cure = meant ? `Did you mean /${meant}?` : '/help lists the commands.';
  return { kind: 'unknown', message: `There is no command /${name}. ${cure}` };
}
