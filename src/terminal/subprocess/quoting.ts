const PLAIN_WORD = /^[\w@./-]+$/;

/** One word for sh, bash and zsh. */
export function quotePosix(text: string): string {
  return PLAIN_WORD.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function quoteFish(text: string): string {
  return PLAIN_WORD.test(text) ? text : `'${text.replace(/['\\]/g, '\\$&')}'`;
}
