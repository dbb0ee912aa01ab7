import { Failure } from '../../core/failure.js';
import { parseJson } from '../../stream/json-value.js';
import type { SetupContext } from '../context.js';
import type { RemoteFile } from '../download/download-file.js';
import { httpGetText } from '../download/http-get.js';

interface TreeEntry {
  path: string;
  size: number;
  oid: string;
  lfs?: { oid: string };
}

const EXAMPLE = 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF';
/** The usual balance of size and quality first. A split GGUF, which Ollama cannot import, matches none. */
const GGUF_CHOICES = [/q4_k_m\.gguf$/i, /q4_0\.gguf$/i, /q8_0\.gguf$/i, /(?<!-of-\d+)\.gguf$/i];
const WEIGHTS = /^model(-\d+-of-\d+)?\.safetensors$/;
const BESIDE_WEIGHTS =
  /^((generation_|tokenizer_)?config|tokenizer|special_tokens_map|added_tokens)\.json$|^tokenizer\.model$|^chat_template\.jinja$/;

/** The files of a Hugging Face repository that Ollama needs: one GGUF, or else, if it `converts` them, the safetensors and their tokenizer. */
export async function listModelFiles(
  repository: string,
  converts: boolean,
  context: SetupContext,
): Promise<RemoteFile[]> {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(repository)) {
    const cure = `Set \`download.huggingface_model\` to one like ${EXAMPLE}.`;
    throw new Failure('failed', `${JSON.stringify(repository)} is not the name of a repository. ${cure}`);
  }
  const entries = filesToImport(await listRepository(repository, context));
  if (entries.length === 0) {
    throw new Failure('failed', `${repository} holds neither a GGUF file nor safetensors. Choose another repository.`);
  }
  if (!converts && entries.some(({ name }) => WEIGHTS.test(name))) {
    const cure = `Set \`download.huggingface_model\` to one with a GGUF file, like ${EXAMPLE}.`;
    throw new Failure('failed', `${repository} holds only safetensors, which this Ollama cannot convert. ${cure}`);
  }
  return entries;
}

export async function listRepository(repository: string, context: SetupContext): Promise<RemoteFile[]> {
  const hub = context.settings.download.huggingface_url.replace(/\/+$/, '');
  const tree = parseJson(await httpGetText(`${hub}/api/models/${repository}/tree/main`, context));
  if (!Array.isArray(tree)) {
    throw new Failure('failed', `${hub} sent no list of files. Check \`download.huggingface_url\` and any proxy.`);
  }
  const entries = (tree as TreeEntry[]).filter((entry) => typeof entry?.path === 'string');
  return entries.map(({ path, size, oid, lfs }) => ({
    url: `${hub}/${repository}/resolve/main/${encodeURIComponent(path)}`,
    name: path,
    size,
    checksum: lfs ? { kind: 'sha256', hex: lfs.oid } : { kind: 'git-blob', hex: oid },
  }));
}

function filesToImport(entries: RemoteFile[]): RemoteFile[] {
  for (const choice of GGUF_CHOICES) {
    const gguf = entries.find(({ name }) => choice.test(name) && !/mmproj|imatrix/i.test(name));
    if (gguf) return [gguf];
  }
  const weights = entries.filter(({ name }) => WEIGHTS.test(name));
  // The small files go first, so that a refusal comes before the long wait.
  return weights.length > 0 ? [...entries.filter(({ name }) => BESIDE_WEIGHTS.test(name)), ...weights] : [];
}
