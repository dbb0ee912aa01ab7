import type { Conversation } from '../../agent/conversation.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import type { Claim } from '../../terminal/copilot-pane/claim.js';
import type { PaneSet } from '../../terminal/pane/pane-set.js';

export interface Held {
  panes: PaneSet;
  claim: Claim;
}

const VERBS = ['add', 'remove', 'target'];
const USAGE =
  '/panes add %N reads that pane too, /panes remove %N stops that, and /panes target %N runs commands there.';

export function paneCommands(conversation: Conversation, held: Held): SlashCommand[] {
  return [
    {
      name: 'panes',
      argumentHint: `[${VERBS.join('|')} PANE]`,
      summary: 'List the other panes, read one too, or change the target',
      run: (argument) => (argument ? changePanes(argument, conversation, held) : listPanes(held.panes)),
      complete: async () => (await held.panes.list()).flatMap(({ id }) => VERBS.map((verb) => `${verb} ${id}`)),
    },
    {
      name: 'forget',
      summary: 'Drop all that panes, files and tools have shown the model',
      run: () => conversation.inTurn(() => forget(conversation, held.panes)),
    },
  ];
}

async function forget(conversation: Conversation, panes: PaneSet): Promise<SlashReply> {
  const steps = await Promise.allSettled([panes.forget(), conversation.opening.forget(), conversation.thread.forget()]);
  conversation.emit({ type: 'hint' });
  conversation.announceStatus();
  const failed = steps.find((step) => step.status === 'rejected');
  if (failed) {
    const cure = 'Check the disk for room, and /forget again';
    throw new Failure('failed', `Not all of it was forgotten (${messageOf(failed.reason)}). ${cure}.`);
  }
  return {
    text: 'What panes, files and tools showed is forgotten: no later request holds it. The audit log keeps its record.',
  };
}

async function listPanes(panes: PaneSet): Promise<SlashReply> {
  const rows = (await panes.list()).map(
    ({ id, position, program, cwd, isAdded }) => `${id}  ${position}  ${program}  ${cwd}${isAdded ? '  (read)' : ''}`,
  );
  const others = rows.length > 0 ? [...rows, USAGE] : ['There is no other pane.'];
  return { text: [`The target is ${panes.target.id}.`, ...others].join('\n') };
}

async function changePanes(argument: string, conversation: Conversation, { panes, claim }: Held): Promise<SlashReply> {
  const [verb = '', name, ...rest] = argument.split(/\s+/);
  if (!VERBS.includes(verb) || !name || rest.length > 0) throw new Failure('usage', USAGE);
  const pane = /^\d+$/.test(name) ? `%${name}` : name;
  if (verb === 'add') return panes.add(pane).then(() => ({ text: `The model now reads ${pane} too.` }));
  if (verb === 'remove') return panes.remove(pane).then(() => ({ text: `${pane} is no longer read.` }));
  return conversation.inTurn(async () => {
    const earlier = panes.target.id;
    await claim.retarget(pane);
    await panes.retarget(pane).catch(async (error: unknown) => {
      await claim.retarget(earlier).catch(() => {});
      throw error;
    });
    conversation.announceStatus();
    return { text: `Commands now run in ${panes.target.id}.` };
  });
}
