import { createReadStream, rmSync } from 'node:fs';
import type { OllamaServer } from '../../models/ollama/server.js';
import type { SetupContext } from '../context.js';
import { downloadFile, type LocalFile, type RemoteFile } from '../download/download-file.js';
import type { Guide } from '../guide.js';
import { toolTemplateFor } from './chat-template.js';
import { runOllamaJob } from './ollama-job.js';

/** By the bytes of 16-bit weights. Fewer bits make a model quicker, but a small one cannot spare many. */
const QUANTIZATIONS = [
  { from: 5e9, type: 'q4_K_M' },
  { from: 5e8, type: 'q8_0' },
];

/** The name in Ollama of a model imported from this repository. */
export function importedName(repository: string): string {
  return `${repository.replace(/^.*\/|-gguf$/gi, '').toLowerCase()}:latest`;
}

/** Downloads the files of a Hugging Face repository and makes an Ollama model of them. Resolves to its name. */
export async function importModel(
  server: OllamaServer,
  repository: string,
  remoteFiles: readonly RemoteFile[],
  context: SetupContext,
): Promise<string> {
  const { guide, signal } = context;
  const files = await downloadAll(repository, remoteFiles, context);

  guide.progress('Handing the files to Ollama');
  for (const { path, sha256 } of files) {
    const body = createReadStream(path, { highWaterMark: 1 << 20 });
    await server.upload(`/api/blobs/sha256:${sha256}`, body, signal).finally(() => body.destroy());
  }

  const model = importedName(repository);
  const weightBytes = sizeOf(files.filter(({ name }) => name.endsWith('.safetensors')));
  const recipe = {
    model,
    files: Object.fromEntries(files.map(({ name, sha256 }) => [name, `sha256:${sha256}`])),
    quantize: QUANTIZATIONS.find(({ from }) => weightBytes >= from)?.type,
    ...(await toolTemplateFor(repository, files)),
  };
  for await (const { status, bytes } of runOllamaJob(server, 'create', recipe, signal)) {
    guide.progress(status.startsWith('quantizing') ? `Quantizing to ${recipe.quantize}` : `Importing ${model}`, bytes);
  }
  for (const { path } of files) rmSync(path, { force: true });
  return model;
}

/** One bar for the whole repository, since most of its files are tiny. */
async function downloadAll(
  repository: string,
  remoteFiles: readonly RemoteFile[],
  context: SetupContext,
): Promise<LocalFile[]> {
  const files: LocalFile[] = [];
  const progress: Guide['progress'] = (_step, bytes) =>
    context.guide.progress(
      `Downloading ${repository}`,
      bytes && { done: sizeOf(files) + bytes.done, total: sizeOf(remoteFiles) },
    );
  const withOneBar = { ...context, guide: { ...context.guide, progress } };
  for (const file of remoteFiles) files.push(await downloadFile(file, withOneBar));
  return files;
}

function sizeOf(files: readonly { size?: number }[]): number {
  return files.reduce((sum, { size = 0 }) => sum + size, 0);
}
