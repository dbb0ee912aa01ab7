import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/home.js';
import { ROOT } from '../support/programs.js';

/**
 * A home folder after a day with release 0.1.0 (commit 43f496e), which wrote each file but `build.sh`, the two lists of
 * MCP servers and the tool from its guide. Only paths, hosts and the user's name were changed. Never write it anew.
 */
const FIXTURE = join(ROOT, 'tests/fixtures/stored/home-0.1.0');
const DAY_MS = 86_400_000;

/** Puts those files into `home` as if they were written there yesterday, and returns their texts by name. */
export function installReleaseHome(home, replacements = {}) {
  const yesterday = new Date(Date.now() - DAY_MS).toISOString().slice(0, 10);
  const swaps = Object.entries({ '/home/alice': home, '2026-12-30': yesterday, ...replacements });
  const textOf = (name) =>
    swaps.reduce((text, swap) => text.replaceAll(...swap), readFileSync(join(FIXTURE, name), 'utf8'));
  const names = readdirSync(FIXTURE, { recursive: true }).filter((name) => statSync(join(FIXTURE, name)).isFile());
  const files = Object.fromEntries(names.map((name) => [name, textOf(name)]));
  writeFiles(home, files);
  for (const name of names) chmodSync(join(home, name), 0o600);
  return files;
}
