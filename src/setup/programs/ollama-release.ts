import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import type { SetupContext } from '../context.js';
import { downloadFile } from '../download/download-file.js';
import { httpGetText } from '../download/http-get.js';
import { findInstalled } from './program-path.js';
import { runStep } from './run-step.js';

/** Unpacks Ollama's own release for this machine into `folder`, and resolves to the path of the program. */
export async function installOllamaRelease(folder: string, context: SetupContext): Promise<string> {
  const base = context.settings.download.ollama_release_url.replace(/\/+$/, '');
  const isMac = process.platform === 'darwin';
  const stem = isMac
    ? 'ollama-darwin'
    : `ollama-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const archives = [...(await httpGetText(`${base}/sha256sum.txt`, context)).matchAll(/^(\w+) [ *](?:\.\/)?(\S+)/gm)]
    .map(([, hex = '', name = '']) => ({ hex, name }))
    .filter(({ name }) => name === `${stem}.tgz` || name === `${stem}.tar.zst`);
  const archive = archives.find(({ name }) => name.endsWith('.tgz') || findInstalled('zstd', context.environment));
  if (!archive) {
    const cause = archives.length > 0 ? 'needs the program zstd to unpack. Install zstd' : `has no ${stem} archive`;
    throw new Failure('failed', `Ollama's release ${cause}.`);
  }
  const { name, hex } = archive;
  const { path } = await downloadFile({ url: `${base}/${name}`, name, checksum: { kind: 'sha256', hex } }, context);
  context.guide.progress(`Unpacking ${name}`);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  await runStep('tar', ['-xf', path, '-C', folder], context);
  rmSync(path);
  return join(folder, isMac ? 'ollama' : 'bin/ollama');
}
