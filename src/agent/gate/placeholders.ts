import { PLACEHOLDER } from '../../privacy/secrets/placeholder.js';
import type { Restored, SecretVault } from '../../privacy/secrets/vault.js';

/** Puts secrets back into text for a file. What looks like a placeholder in the file already is only text. */
export function restoreForFile(text: string, fileText: string | undefined, vault: SecretVault): Restored {
  const own = new Set(fileText?.match(PLACEHOLDER));
  const written = [...new Set(text.match(PLACEHOLDER))].filter((found) => !own.has(found));
  return {
    ...vault.restore(written.join(' ')),
    text: text.replace(PLACEHOLDER, (found) => (own.has(found) ? found : vault.restore(found).text)),
  };
}

/** For the diff: a line that the file already has, once its secret is put back, must not show as changed. */
export function restoreUnchangedLines(text: string, fileText: string | undefined, vault: SecretVault): string {
  const lines = new Set(fileText?.split(/\r?\n/));
  return text.replace(/.+/g, (line) => {
    const restored = line.match(PLACEHOLDER) ? vault.restore(line).text : line;
    return lines.has(restored) && !lines.has(line) ? restored : line;
  });
}
