import { oneLine } from '../agent/wording/request.js';
import { Failure } from '../core/failure.js';
import type { Message } from '../core/messages.js';
import type { Candidate } from './judge.js';
import { commandRequest } from './prompts.js';
import { type Reply, type RequestContext, readReply } from './request.js';

/** The caller's own objection to a command. With a `refusal`, a phrase that goes on from "it", the command is never given. */
export type Vet = (command: string) => { objection: string; refusal?: string } | undefined;

export interface Order {
  /** What the model reads. */
  prompt: string;
  /** What it reads too once a first try has failed. */
  hints?: string;
  /** The user's own words, to hold the command against. */
  wish?: string;
  /** The command that failed. */
  failed?: string;
  /** Those that the user has passed over. */
  seen?: string[];
  vet?: Vet;
}

/** Only a model on this machine is asked more than twice, and only while a rehearsal can choose among its replies. */
const MAX_TRIES = { blind: 2, judged: 4 };
const NO_COMMAND = 'That holds no command. Give one, in a code block.';
/** For a model that is not told what a rehearsal saw. */
const DOES_HARM = 'That changes or deletes more than was asked for. Keep to the request.';
const OPEN_BLOCK = /^\s*```\w*\n[^`]+$/;
const OPENING_BLOCK = /^\s*```(?:bash|sh|shell|zsh|fish)\n[\s\S]*\n```\s*$/;

/**
 * The best command that the model gives. A first one that holds is the answer. A poor one is sent back with its cure,
 * and then drawn afresh. Throws a `Failure` when no command comes.
 */
export async function askForCommand(order: Order, asking: RequestContext): Promise<Candidate> {
  const { prompt, hints, wish = '', failed, seen = [], vet } = order;
  const { model, facts } = asking;
  const isLocal = !model.destination && !model.mayRelay;
  const opening = [
    said('user', prompt),
    ...seen.slice(-1).flatMap((one) => exchange(inBlock(one), 'Give a different command for that.')),
  ];
  const afresh = hints && seen.length === 0 ? [said('user', `${hints}\n${prompt}`)] : opening;
  const judged = new Map<string, Candidate>();
  let messages = opening;
  let best: Candidate | undefined;
  let words = '';
  let refused = '';

  const mayDraw = (): boolean => isLocal && Boolean(best ? asking.rehearse && best.objection : seen.length);

  for (let tries = 0; tries < MAX_TRIES[mayDraw() ? 'judged' : 'blind']; tries++) {
    const isDrawn = tries > 1 || seen.length > 0;
    const sampling = { temperature: isDrawn ? 0.7 : 0, seed: 1 + (isDrawn ? tries + 10 * seen.length : 0) };
    let reply: Reply = { text: '', reason: 'stop', calls: [] };
    try {
      const request = commandRequest([messages, messages, opening][tries] ?? afresh, facts, sampling);
      reply = await readReply(request, asking, (text) => !failed && OPENING_BLOCK.test(text));
    } catch (error) {
      if (!(error instanceof Failure) || (tries === 0 && error.kind !== 'call_unreadable')) throw error;
      if (tries > 0) break;
    }
    const [{ judge, isBetter }, { proposalIn }] = await Promise.all([import('./judge.js'), import('./extract.js')]);
    // A model that twice ends with its block open means it so.
    if (tries > 0 && reply.reason === 'stop' && OPEN_BLOCK.test(reply.text)) reply.text += '\n```';
    const { command, problem } = proposalIn(reply, facts, failed);
    if (!command) words ||= reply.text.trim();
    if (!command || problem) {
      const content = command ?? reply.text.trim();
      // A small model would copy any words that stood in for an empty reply.
      messages = content
        ? [...opening, ...exchange(content, problem ?? NO_COMMAND)]
        : [said('user', `${prompt}\nGive the command in a code block.`)];
      continue;
    }
    const candidate = judged.get(command) ?? (await judge(command, wish, asking));
    judged.set(command, candidate);
    if (seen.includes(candidate.command) || candidate.command === failed) continue;
    const vetted = vet?.(candidate.command);
    // Two ways that both find nothing make that the answer.
    if (best?.grade === 'empty' && candidate.grade === 'empty' && best.command !== candidate.command) break;
    if (vetted?.refusal) refused = ` Its command is not offered, since it ${vetted.refusal}.`;
    else if (
      !best ||
      isBetter(candidate, best, wish) ||
      (best.objection === undefined && candidate.grade === best.grade)
    )
      best = candidate;
    const harm = candidate.grade === 'harmful' ? DOES_HARM : undefined;
    const objection = [vetted?.objection, candidate.objection ?? harm].filter(Boolean).join('\n');
    if (!objection && best === candidate) break;
    if (tries === 0 && candidate.rehearsed && candidate.objection) {
      asking.onEvent({
        type: 'notice',
        message: `\`${oneLine(candidate.command)}\`: ${candidate.warnings[0]?.replace(/\.$/, '')}. Trying others.`,
      });
    }
    messages = [
      ...opening,
      ...exchange(inBlock(candidate.command), objection || 'Keep to the request, and write it another way.'),
    ];
  }
  if (best?.grade === 'harmful') {
    const harm = best.warnings[0]?.replace(/^Rehearsed: /, '');
    const cure = 'Put it in other words, or use `panemate ask`.';
    throw new Failure(
      'failed',
      `${model.name} gave only \`${oneLine(best.command)}\`, which is not offered. ${harm} ${cure}`,
    );
  }
  if (best) return best;
  const quotation = words && ` It said: "${oneLine(words, 200)}"`;
  if (failed !== undefined) {
    const cure = 'Ask the copilot, or try another with --model.';
    throw new Failure('failed', `${model.name} found no repair.${refused || quotation} ${cure}`);
  }
  const lack = seen.length > 0 ? 'no other command' : 'no command';
  throw new Failure(
    'failed',
    `${model.name} gave ${lack}.${quotation} Put it in other words, or use \`panemate ask\`.`,
  );
}

function said(role: 'user' | 'assistant', content: string): Message {
  return role === 'user' ? { role, content } : { role, content, calls: [] };
}

/** Shown its command bare, a model goes on in prose. */
function inBlock(command: string): string {
  return `\`\`\`bash\n${command}\n\`\`\``;
}

function exchange(reply: string, objection: string): Message[] {
  return [said('assistant', reply), said('user', objection)];
}
