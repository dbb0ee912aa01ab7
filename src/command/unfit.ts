import { findHiddenCharacter } from '../privacy/control-characters.js';

const MAX_COMMAND_BYTES = 64 * 1024;

/** Why no card can show this command for what it is, if so. */
export function whyUnfit(command: string): string | undefined {
  const bytes = Buffer.byteLength(command);
  if (bytes > MAX_COMMAND_BYTES) return `the command has ${bytes} bytes, and the limit is ${MAX_COMMAND_BYTES}`;
  const hidden = findHiddenCharacter(command);
  return (
    hidden && `the command holds the control or invisible character ${hidden}, so it may not be what it looks like`
  );
}
