import { stateFolder } from '../config/paths.js';
import { DEFAULT_PROFILE } from '../config/profile.js';
import { loadSettings } from '../config/settings.js';
import type { AuditLine, Host, Hosted, Said, SessionWish } from '../core/hosting.js';
import type { HistoryEntry } from '../core/messages.js';
import type { Environment } from '../core/shell.js';
import { providerNames } from '../models/service.js';
import { auditRecordsWith } from '../store/audit-log.js';
import { chatsIn, idsStartingWith, searchChats, take } from '../store/chats.js';
import { ConversationFile } from '../store/conversation-file.js';
import { transcriptOf } from '../store/conversation-format.js';
import { SubprocessShell } from '../terminal/subprocess/subprocess-shell.js';
import type { LocalSession } from './local-session.js';
import { openSession } from './open.js';

const TITLE_LENGTH = 200;

/** Its sessions have no pane, and run commands as `ask` does. No model is shown the `token`. */
export function localHost(environment: Environment, folder: string, token?: string): Host {
  const state = stateFolder(environment);

  async function open({ cwd = folder, rehearse, ...wish }: SessionWish): Promise<Hosted> {
    const settings = loadSettings(environment);
    const shell = new SubprocessShell({ environment, cwd, timeoutMs: settings.command_timeout * 1000 });
    const rehearses = rehearse ? undefined : false;
    const session = await openSession({ ...wish, lasting: true, rehearses, shell, settings, environment, cwd });
    if (token) session.conversation.vault.addKey(token);
    return hosted(session);
  }

  return {
    open,
    names(field) {
      const settings = loadSettings(environment);
      return field === 'provider'
        ? providerNames(settings)
        : [...new Set([DEFAULT_PROFILE, ...Object.keys(settings.profiles)])];
    },
    conversations: (words, limit) =>
      take(words.length > 0 ? searchChats(state, words) : chatsIn(state), limit).map(
        ({ id, title, changed, excerpt }) => ({
          id,
          title: title.slice(0, TITLE_LENGTH),
          changed: changed.toISOString(),
          excerpt,
        }),
      ),
    transcript: (id) =>
      idsStartingWith(state, id).includes(id)
        ? saidIn(transcriptOf([...new ConversationFile(state, id).lines()]))
        : undefined,
    audit({ sent, words, limit }) {
      const found: AuditLine[] = [];
      for (const record of auditRecordsWith(state, sent ? ['sent', ...words] : words))
        if ((!sent || record.type === 'sent') && found.push(record as AuditLine) >= limit) break;
      return found;
    },
  };
}

export function hosted(session: LocalSession): Hosted {
  const { conversation } = session;
  const scope = (): ReturnType<typeof conversation.scopeFor> => conversation.scopeFor(AbortSignal.any([]));
  const load = (): Promise<typeof import('../features/undo/timeline.js')> => import('../features/undo/timeline.js');
  return {
    session,
    conversation: () => conversation.archive?.conversationId ?? '',
    cwd: async () => (await scope().shell.place()).cwd,
    changes: async () => (await load()).timeline(scope()),
    filesOf: async (id) => (await load()).filesOf(id, scope()),
  };
}

function saidIn(entries: readonly HistoryEntry[]): Said[] {
  const commands = new Map<string, unknown>();
  return entries.flatMap(({ message, request, gist }): Said | [] => {
    if (message.role === 'user') return request ? { kind: 'request', text: request } : [];
    if (message.role === 'tool') {
      const text = gist[0] ?? `\`${commands.get(message.callId) ?? message.name}\``;
      return { kind: 'step', text, output: message.content };
    }
    for (const { id, args } of message.calls) commands.set(id, args.command);
    return message.content.trim() ? { kind: 'reply', text: message.content } : [];
  });
}
