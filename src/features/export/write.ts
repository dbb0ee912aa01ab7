import { existsSync, statSync } from 'node:fs';
import { chmod, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Conversation } from '../../agent/conversation.js';
import { Gate } from '../../agent/gate/gate.js';
import { type Located, locate } from '../../agent/gate/locate.js';
import { isYes } from '../../agent/gate/question.js';
import type { TurnScope } from '../../agent/scope.js';
import type { FileEdit } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { counted, localTime, sizeInWords } from '../../core/quantities.js';
import type { SlashReply } from '../../core/session.js';
import { fileFailure } from '../../files/text-file.js';
import { printable } from '../../privacy/control-characters.js';
import { PLACEHOLDER } from '../../privacy/secrets/placeholder.js';
import { type Step, stepsTaken } from '../../store/steps.js';
import { asMarkdown } from './markdown.js';
import { asScript } from './script.js';

const NOT_WRITTEN = { text: 'Nothing was written.' };
/** The calls that wrote a script or an export, which are no steps of the work. */
const ownWrites = new Set<string>();

export function saveScript(
  name: string,
  edits: ReadonlyMap<string, FileEdit[]>,
  conversation: Conversation,
): Promise<SlashReply> {
  return conversation.inTurn(async (scope) => {
    const file = await destination(name, '/save setup.sh', scope);
    const script = asScript(await stepsThatWorked(scope), {
      edits,
      shell: (await scope.shell.facts())?.program ?? 'bash',
      redact: (text) => scope.vault.redact(text).text,
    });
    if (script.repeated + script.named === 0)
      throw new Failure(
        'failed',
        'No command or edit has worked in this conversation yet, so there is nothing to save.',
      );
    if (!(await writeOnCard(file, script.text, true, scope))) return NOT_WRITTEN;
    const sentences = [
      `Saved ${counted(script.repeated, 'step')} to ${file.name}.`,
      script.named > 0 && `${script.named} more cannot be repeated, and its comments say why.`,
      script.variables.length > 0 && `It holds no secret: set ${script.variables.join(', ')} before you run it.`,
    ];
    return { text: sentences.filter(Boolean).join(' ') };
  });
}

export function exportMarkdown(name: string, conversation: Conversation): Promise<SlashReply> {
  return conversation.inTurn(async (scope) => {
    const file = await destination(name, '/export notes.md', scope);
    const entries = scope.thread.transcript;
    if (entries.length === 0) throw new Failure('failed', 'Nothing has been said yet, so there is nothing to export.');
    const whole = asMarkdown(entries, `A conversation with panemate, ${localTime(new Date()).slice(0, 10)}`);
    // The gate would put the secret back for a placeholder.
    const text = printable(scope.vault.redact(whole).text.replace(PLACEHOLDER, '[secret]'));
    const isWritten = await (existsSync(file.path) ? writeOnCard(file, text, false, scope) : create(file, text, scope));
    return isWritten ? { text: `Exported the conversation to ${file.name}.` } : NOT_WRITTEN;
  });
}

async function destination(argument: string, example: string, scope: TurnScope): Promise<Located> {
  const name = argument.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (!name) throw new Failure('usage', `Name the file, as in: ${example}`);
  const place = await scope.shell.place();
  if (place.remote) throw new Failure('failed', 'The pane is on another machine or account. Leave it first.');
  const file = await locate(name, { scope, place });
  if (name.endsWith('/') || statSync(file.path, { throwIfNoEntry: false })?.isDirectory())
    throw new Failure('usage', `${name} is a folder. Name a file, as in: ${example}`);
  if (!existsSync(dirname(file.path)))
    throw new Failure('usage', `There is no folder ${dirname(file.path)}. Make it first, or name another.`);
  return file;
}

/** The oldest first, less what has been undone. */
async function stepsThatWorked({ stateFolder, origin, audited, openUndo }: TurnScope): Promise<Step[]> {
  const { conversation } = origin;
  if (!stateFolder || !conversation) return [];
  await audited();
  const records = (await (await openUndo?.())?.records()) ?? [];
  const undone = new Set(records.flatMap(({ header }) => (header.kind === 'undo' && header.callId) || []));
  return [...stepsTaken(stateFolder, (text) => text.includes(conversation))]
    .filter(
      (step) =>
        step.conversation === conversation &&
        step.hasWorked &&
        !undone.has(step.call_id) &&
        !ownWrites.has(step.call_id),
    )
    .reverse();
}

/** An edit like any other: its card has the diff, and /undo takes it back. */
async function writeOnCard(
  { name, named, path }: Located,
  text: string,
  runs: boolean,
  scope: TurnScope,
): Promise<boolean> {
  const isNew = !existsSync(path);
  const { status, summary, callId } = await new Gate(scope).propose(
    'write_file',
    async (context, isApproved) => {
      if (!isApproved) return (await context.use('files')).proposeContent(named, text);
      const result = await context.writeApproved();
      if (runs && isNew && result.action === 'result') {
        const { mode } = statSync(path);
        await chmod(path, mode | ((mode & 0o444) >> 2));
      }
      return result;
    },
    `Write ${name}`,
  );
  ownWrites.add(callId);
  if (status !== 'ok' && status !== 'declined') throw new Failure('failed', `${summary.replace(/\.$/, '')}.`);
  return status === 'ok';
}

/** An edit's card must be read to its end, and the user has read all of this already. */
async function create({ name, path }: Located, text: string, scope: TurnScope): Promise<boolean> {
  const proposal = { kind: 'other', summary: `Create ${path}`, verb: 'export' } as const;
  const notes = [sizeInWords(Buffer.byteLength(text)), 'with what commands printed', 'secrets withheld'];
  if (!isYes(await new Gate(scope).ask({ proposal, notes, warnings: [] }))) return false;
  await writeFile(path, text, { flag: 'wx' }).catch((error: unknown) => {
    throw fileFailure('write', name, error);
  });
  return true;
}
