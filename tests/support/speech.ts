import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { downloadFile } from '../../src/setup/download/download-file.js';
import { listRepository } from '../../src/setup/model/hub.js';
import { ROOT } from './programs.js';
import { setupContext } from './setup.js';
import { SOURCE_FILES, toWhisperFile } from './whisper-format.js';

const STORE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'panemate-tests/speech');
const RAW = '-t raw -r 16000 -c 1 -b 16 -e signed-integer -L -';

const sox = (line, input) => execFileSync('sox', ['-V1', '-R', '-D', ...line.split(' ').filter(Boolean)], { input });

/** As a recorder prints it. `effects` are those of sox. */
export function spoken(text, effects = '') {
  const wav = execFileSync('espeak-ng', ['-v', 'en-us', '-s', '150', '--stdout', text]);
  return sox(`-t wav - ${RAW} gain -3 pad 0.5 0.5 ${effects}`, wav);
}

export const noise = (effects) => sox(`-n ${RAW} ${effects}`);

/** The path of OpenAI's smallest Whisper. The first call downloads 150 MB. */
export async function speechModel() {
  const converter = createHash('sha256').update(readFileSync(join(ROOT, 'tests/support/whisper-format.ts')));
  const path = join(STORE, `tiny-${converter.digest('hex').slice(0, 8)}.bin`);
  if (existsSync(path)) return path;
  const proxies = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  const context = setupContext({
    env: Object.fromEntries(proxies),
    download: { huggingface_url: process.env.HF_ENDPOINT },
  });
  const remotes = await listRepository('openai/whisper-tiny', context);
  const download = (wanted) =>
    downloadFile(
      remotes.find(({ name }) => name === wanted),
      context,
    );
  const files = await Promise.all(SOURCE_FILES.map(download));
  rmSync(STORE, { recursive: true, force: true });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.part`, toWhisperFile(files.map((file) => readFileSync(file.path))));
  renameSync(`${path}.part`, path);
  return path;
}
