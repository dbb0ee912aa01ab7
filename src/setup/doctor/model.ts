import type { Settings } from '../../config/settings-schema.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import type { Environment } from '../../core/shell.js';
import { connectModel, resolveChoice } from '../../models/connect.js';
import { describeModel, type ModelFacts } from '../../models/ollama/catalog.js';
import { DEFAULT_MODEL } from '../../models/ollama/choose.js';
import { ownServer } from '../../models/ollama/connect.js';
import { thisHardware } from '../../models/ollama/hardware.js';
import { isSmall } from '../../models/ollama/protocol.js';
import { checkedVersion } from '../../models/ollama/version.js';
import { formatSize } from '../guide.js';
import { type Check, type CheckResult, check, findingOf, ok, warning } from './check.js';

const SMALLEST_WINDOW = 4096;
const LARGER_MODEL = `Get another model, as with \`panemate setup --model ${DEFAULT_MODEL}\`.`;

/** Loads no model, and sends nothing to a cloud. What depends on a failed check is left out. */
export async function checkModel(settings: Settings, environment: Environment, signal: AbortSignal): Promise<Check[]> {
  const checks: Check[] = [];
  let name = 'ollama';
  let isOnThisMachine = false;
  try {
    const isOllama = resolveChoice({}, settings).provider === 'ollama';
    const server = isOllama ? ownServer(settings) : undefined;
    isOnThisMachine = server?.address.isLocal === true;
    if (server) checks.push({ name, ...ok(`${await checkedVersion(server, signal)} at ${server.address.url}`) });
    name = 'model';
    const model = await connectModel({}, { settings, environment }, signal);
    checks.push({ name, ...ok(model.destination ? `${model.name}, at ${model.destination}` : model.name) });
    if (server)
      checks.push(
        await check('capabilities', async () => judgeAbilities(await describeModel(server, model.name, signal))),
      );
    checks.push({ name: 'window', ...judgeWindow(model.contextWindow, settings) });
    if (server?.address.isLocal && !model.destination) {
      checks.push(
        await check('gpu', async () => judgePlacement(await model.measureMemory?.(signal), thisHardware().hasGpu)),
      );
    }
  } catch (error) {
    const found = findingOf(error);
    // The failure's own cure is a command of Ollama's, which may be missing, or installed outside the PATH.
    const isAbsent = error instanceof Failure && (error.kind === 'unreachable' || error.kind === 'model_missing');
    if ('cure' in found && isOnThisMachine && isAbsent) found.cure += ' Or let `panemate setup` do it.';
    checks.push({ name, ...found });
  }
  return checks;
}

function judgeAbilities(facts: ModelFacts): CheckResult {
  const { canCallTools, canThink } = facts;
  if (canCallTools) return ok(canThink ? 'chat, tools, thinking' : 'chat, tools');
  if (isSmall(facts)) return ok('chat; it gives its commands as code blocks');
  return warning('no tool support, so calls are read from its text', LARGER_MODEL);
}

function judgeWindow(tokens: number, { ollama }: Settings): CheckResult {
  if (tokens >= SMALLEST_WINDOW) return ok(`${tokens} tokens`);
  const cure = ollama.num_ctx === tokens ? 'Raise `ollama.num_ctx` in config.toml, or remove it.' : LARGER_MODEL;
  return warning(`${tokens} tokens, which a few commands will fill`, cure);
}

type Memory = Awaited<ReturnType<NonNullable<ChatModel['measureMemory']>>>;

export function judgePlacement(memory: Memory, hasGpu: boolean): CheckResult {
  if (!memory) return ok(`${hasGpu ? 'a GPU was found' : 'no GPU was found'}; the model is not loaded now`);
  if (!hasGpu && memory.gpuShare === 0) return ok(`none in use; the model takes ${formatSize(memory.bytes)} of RAM`);
  const detail = `the model takes ${formatSize(memory.bytes)}, ${Math.round(memory.gpuShare * 100)}% of it on a GPU`;
  if (!hasGpu || memory.gpuShare > 0.99) return ok(detail);
  return warning(
    detail,
    memory.gpuShare > 0
      ? 'Use a smaller model, or lower `ollama.num_ctx` in config.toml.'
      : "This Ollama does not use your GPU. Install the build from ollama.com, and check the GPU's driver.",
  );
}
