import { locate, requireExisting, requireLocal } from '../../agent/gate/locate.js';
import type { CallScope } from '../../agent/scope.js';
import { Failure } from '../../core/failure.js';
import { parseName } from '../../lsp/symbols.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Capabilities } from '../../registry/host.js';
import { beforeEdit } from './check-edits.js';
import { describeSymbol } from './describe-symbol.js';
import type { Servers } from './servers.js';

export function capabilities(servers: Servers, call: CallScope): Capabilities['code'] {
  return {
    findSymbol: (name, path) => findSymbol(name, path, servers, call),
    beforeEdit: (paths) => beforeEdit(paths, servers, call),
  };
}

async function findSymbol(
  text: string,
  path: string | undefined,
  servers: Servers,
  call: CallScope,
): Promise<ToolResult> {
  const { scope, place } = call;
  requireLocal(place);
  const symbol = parseName(text);
  if (!symbol) throw new Failure('failed', 'Give one name from the code, such as total or Cart.total.');
  const within = path ? await locate(path, call) : undefined;
  if (within) await requireExisting(within, scope.signal);
  const here = await servers.at(place);
  const question = { symbol, within: within?.path, maxBytes: scope.thread.budget.askedBytes };
  const output = here?.isTrusted && (await describeSymbol(question, here, servers, scope));
  if (output) return { action: 'result', output };

  const files = await scope.capabilities.files?.(call);
  if (!files) throw new Failure('failed', 'No language server knows that name. Use grep.');
  const word = symbol.name.replaceAll('$', '\\$');
  const result = await files.search(String.raw`(?:^|[^\w$])${word}(?:$|[^\w$])`, path || '.', undefined);
  return result.action === 'result' ? { ...result, output: `[Found as text.]\n${result.output}` } : result;
}
