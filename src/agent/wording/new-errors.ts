/** In an edit's result, a language server's errors follow this line. */
export const NEW_ERRORS = 'The edit brought new errors:';

export function newErrorsIn(output: string): string | undefined {
  const at = output.indexOf(`\n${NEW_ERRORS}\n`);
  return at < 0 ? undefined : output.slice(at + 1);
}
