import { currentEnvironment } from '../../config/environment.js';
import { stateFolder } from '../../config/paths.js';
import { Failure } from '../../core/failure.js';
import { counted } from '../../core/quantities.js';
import { printable } from '../../privacy/control-characters.js';
import { chatList, wholeTranscript } from '../../session/commands/chat-text.js';
import { type Chat, chatsIn, deleteAllChats, deleteChats, findChat, searchChats, take } from '../../store/chats.js';
import { transcriptOf } from '../../store/conversation-format.js';
import { EXIT } from '../exit-status.js';

export type ChatAction = 'list' | 'search' | 'show' | 'delete';

export interface ChatFlags {
  limit?: string;
  all?: boolean;
}

const DEFAULT_LIMIT = 20;

export async function chats(action: ChatAction, args: string[], flags: ChatFlags): Promise<number> {
  const folder = stateFolder(currentEnvironment());
  const words = args.flatMap((arg) => arg.trim() || []);
  switch (action) {
    case 'list':
      if (args.length > 0) throw usage('`chats list` takes no words. To find a conversation', 'search nginx');
      printList(chatsIn(folder), flags, 'No conversation has been saved yet.');
      return EXIT.done;
    case 'search':
      if (words.length === 0) throw usage('Say what to look for', 'search nginx');
      return printList(searchChats(folder, words), flags, 'No conversation holds every word.')
        ? EXIT.done
        : EXIT.failed;
    case 'show':
      if (args.length > 1) throw usage('Give one id, or none for the latest', 'show 3fa9');
      return print(wholeTranscript(transcriptOf([...findChat(folder, args[0]).lines()])));
    case 'delete':
      if (args.length > 0 === Boolean(flags.all)) throw usage('Give either ids or --all', 'delete 3fa9');
      return flags.all ? deleteAll(folder) : reportDeleted((await deleteChats(folder, args)).join(', '));
  }
}

/** Tells whether there was any. */
function printList(found: Iterable<Chat>, { limit, all }: ChatFlags, ifNone: string): boolean {
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) throw usage('--limit takes a number above 0', '--limit 50');
  const count = all ? Number.POSITIVE_INFINITY : Number(limit ?? DEFAULT_LIMIT);
  const listed = take(found, count + 1);
  if (listed.length === 0) process.stderr.write(`${ifNone}\n`);
  else print(chatList(listed.slice(0, count)));
  if (listed.length > count) process.stderr.write('There are older ones. --all lists them.\n');
  return listed.length > 0;
}

async function deleteAll(folder: string): Promise<number> {
  const { deleted, open } = await deleteAllChats(folder);
  reportDeleted(counted(deleted.length, 'conversation'));
  print('Undo copies, remembered facts, learnt fixes and consents stay. `panemate purge` deletes all that is stored.');
  if (open.length === 0) return EXIT.done;
  throw new Failure('failed', `Kept, since a copilot has it open: ${open.join(', ')}. Quit there, and try again.`);
}

function reportDeleted(what: string): number {
  return print(printable(`Deleted ${what}, with the audit records.`));
}

function print(text: string): number {
  process.stdout.write(`${text}\n`);
  return EXIT.done;
}

function usage(problem: string, example: string): Failure {
  return new Failure('usage', `${problem}, as in: panemate chats ${example}`);
}
