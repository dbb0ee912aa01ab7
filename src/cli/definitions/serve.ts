import type { ServeFlags } from '../commands/serve.js';
import type { Definer } from './definition.js';

export function defineServeCommand({ add, finish }: Definer): void {
  add('serve', 'serve the web page and the HTTP API, on loopback', 'panemate serve', 'panemate serve --port 0')
    .option('--port <number>', 'the port; 0 picks a free one', '7263')
    .action(async (flags: ServeFlags) => finish(await (await import('../commands/serve.js')).serve(flags)));
}
