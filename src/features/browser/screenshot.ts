import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, PRIVATE_FOLDER } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import { writeWhole } from '../../system/write-file.js';

const KEPT = 50;

/** Saves it outside the project, where it overwrites nothing, and resolves to its path. */
export async function keepScreenshot(png: Buffer, environment: Environment): Promise<string> {
  const folder = join(cacheFolder(environment), 'screenshots');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const path = join(folder, `${new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-')}.png`);
  await writeWhole(path, png, { isPrivate: true });
  const own = readdirSync(folder).filter((name) => /^\d{8}-\d{6}-\d{3}\.png$/.test(name));
  for (const name of own.sort().slice(0, -KEPT)) rmSync(join(folder, name), { force: true });
  return path;
}
