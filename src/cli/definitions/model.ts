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

  add(
    'eval',
    'score a model at this job, in a sandbox',
    'panemate eval --sample 20',
    'panemate eval --model llama3.2 --raw',
  )
    .option('--model <name>', 'the model, in place of the one in the settings')
    .option('--raw', 'the baseline: no recovery, pre-flight or retries')
    .option('--json', 'print the results as JSON')
    .option('--jobs [half]', 'run 30 whole jobs in place of the built-in tasks, or their `tuning` or `held-out` half')
    .option('--suite <file>', 'run an InterCode-ALFA file in place of the built-in tasks')
    .option('--cmd', 'with --suite: score `panemate cmd` in place of the conversation')
    .option('--sample <count>', 'run only that many tasks, drawn by the seed')
    .option('--only <text>', 'run only the tasks whose id has that text, or one of several with commas between')
    .option('--cache <folder>', 'keep the replies there, and send the model only the requests that are new')
    .option('--seed <number>', 'for the sample and the model')
    .action(async (flags) => finish(await (await import('../commands/eval.js')).evaluate(flags)));
}
