import type { Conversation } from '../../agent/conversation.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import type { Claim } from '../../terminal/copilot-pane/claim.js';
import type { PaneSet } from '../../terminal/pane/pane-set.js';

const VERBS = ['add', 'remove', 'target'];
const USAGE =
  '/panes add %N reads that pane too, /panes remove %N stops that, and /panes target %N runs commands there.';

export function paneCommand(conversation: Conversation, panes: PaneSet, claim: Claim): SlashCommand {
  return {
    name: 'panes',
    argumentHint: `[${VERBS.join('|')} PANE]`,
    summary: 'List the other panes, read one too, or change the target',
    run: (argument) => (argument ? changePanes(argument, conversation, panes, claim) : listPanes(panes)),
    complete: async () => (await panes.list()).flatMap(({ id }) => VERBS.map((verb) => `${verb} ${id}`)),
  };
}

async function listPanes(panes: PaneSet): Promise<SlashReply> {
  const rows = (await panes.list()).map(
    ({ id, position, program, cwd, isAdded }) => `${id}  ${position}  ${program}  ${cwd}${isAdded ? '  (read)' : ''}`,
  );
  const others = rows.length > 0 ? [...rows, USAGE] : ['There is no other pane.'];
  return { text: [`The target is ${panes.target.id}.`, ...others].join('\n') };
}

async function changePanes(
  argument: string,
  conversation: Conversation,
  panes: PaneSet,
  claim: Claim,
): Promise<SlashReply> {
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
