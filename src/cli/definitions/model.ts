import type { Definer } from './definition.js';

export function defineModelCommands({ add, finish }: Definer): void {
  add(
    'models [provider]',
    "list your models and providers, or one provider's models",
    'panemate models',
    'panemate models gemini',
  )
    .option('--json', 'print the list as JSON')
    .action(async (provider: string | undefined, flags: { json?: boolean }) => {
      finish(await (await import('../commands/models.js')).models(provider, flags));
    });

  add(
    'connect <provider>',
    "save a provider's key, typed unseen or piped in",
    'panemate connect gemini',
    'pass show anthropic | panemate connect anthropic',
  )
    .option('--remove', 'remove the saved key')
    .action(async (provider: string, flags: { remove?: boolean }) => {
      finish(await (await import('../commands/connect.js')).connect(provider, flags));
    });
}
