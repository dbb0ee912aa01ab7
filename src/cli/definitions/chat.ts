import { Argument, Option } from 'commander';
import type { ChatAction, ChatFlags } from '../commands/chats.js';
import type { HistoryFlags } from '../commands/history.js';
import type { Definer } from './definition.js';

export function defineChatCommands({ add, finish }: Definer): void {
  add(
    'chats',
    'list, search, show or delete saved conversations',
    'panemate chats',
    'panemate chats search nginx 502',
    'panemate chats show 3fa9',
    'panemate chats delete 3fa9',
  )
    .addArgument(new Argument('[action]', 'what to do').choices(['list', 'search', 'show', 'delete']).default('list'))
    .argument('[words...]', 'what to search for, or ids; the start of an id is enough')
    .addOption(new Option('--limit <count>', 'list that many, in place of 20').conflicts('all'))
    .option('--all', 'list, or delete, every conversation')
    .action(async (action: ChatAction, words: string[], flags: ChatFlags) => {
      finish(await (await import('../commands/chats.js')).chats(action, words, flags));
    });

  add(
    'history [words...]',
    "search your shells' history, and the commands that panemate ran",
    'panemate history rsync web1',
    'panemate history --limit 50 git push -f',
  )
    .option('--limit <count>', 'list that many, in place of 20')
    .option('--json', 'print one JSON object a line')
    .allowUnknownOption()
    .action(async (words: string[], flags: HistoryFlags) => {
      finish(await (await import('../commands/history.js')).history(words, flags));
    });

  add('purge', 'delete all that panemate has stored, and keep your settings', 'panemate purge', 'panemate purge --yes')
    .option('--yes', 'do not ask first')
    .action(async (flags) => finish(await (await import('../commands/purge.js')).purge(flags)));
}
