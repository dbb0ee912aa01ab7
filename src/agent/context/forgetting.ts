import type { Entry } from '../../core/messages.js';
import { USER_RAN } from '../wording/request.js';

const FORGOTTEN = '[The user had this output forgotten.]';
/** Compaction may have cut the closing tag away. */
const TERMINAL_BLOCK = /^<terminal[ >][\s\S]*?(?:^<\/terminal>$|(?![\s\S]))/gm;

export function withoutTerminalText(entry: Entry): Entry {
  const { message, request = '' } = entry;
  const isKept = (line: string): boolean => !line.startsWith(USER_RAN);
  const gist = entry.gist.filter(isKept);
  if (message.role === 'assistant') return entry;
  if (message.role === 'tool') {
    const isOutput = message.name === 'run_command' || message.name === 'read_file';
    return isOutput ? { ...entry, message: { ...message, content: FORGOTTEN } } : entry;
  }
  const ownWords = message.content.endsWith(request) ? request : '';
  const told = message.content.slice(0, message.content.length - ownWords.length);
  const rest = told.replace(TERMINAL_BLOCK, FORGOTTEN).split('\n').filter(isKept).join('\n');
  return { ...entry, gist, message: { ...message, content: rest + ownWords } };
}
