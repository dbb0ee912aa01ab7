import type { Gate } from '../../agent/gate/gate.js';
import type { Verdict } from '../../agent/gate/verdict.js';
import type { Job, LedTurn } from '../../agent/job.js';
import { type Reply, requestReply, type Via } from '../../agent/reply.js';
import type { TurnScope } from '../../agent/scope.js';
import { newErrorsIn } from '../../agent/wording/new-errors.js';
import type { CopilotEvent, DoneReason } from '../../core/events.js';
import type { RequestedCall } from '../../core/messages.js';
import type { ChatRequest, ModelEvent } from '../../core/model.js';
import { firstBlock } from './blocks.js';

/** What the last request's job worked on, which "and ..." may mean again. */
export interface Recent {
  edited?: string[];
  data?: string;
}

/** What the model is given for one piece of work. */
export type Brief = Omit<Job, 'lead'>;

interface Asking {
  /** A second try needs more heat, or it is the first again. */
  sampling?: ChatRequest['sampling'];
  /** Whether the text so far holds all that is wanted. By default, a code block. */
  isEnough?(text: string): boolean;
}

const OWNING_UP = 'But the code has new errors, listed above. Ask to have them mended, or undo the edit.';

const hasBlock = (text: string): boolean => firstBlock(text)?.isClosed === true;

/** The moves that a job is made of. */
export class Leader {
  readonly scope: TurnScope;
  readonly gate: Gate;
  /** For the next request. */
  readonly recent: Recent;
  /** A language server has found some in the last edit. */
  hasNewErrors = false;
  private mustOwnUp = false;
  private readonly turn: LedTurn;

  constructor(turn: LedTurn, recent: Recent) {
    this.turn = turn;
    this.scope = turn.scope;
    this.gate = turn.gate;
    this.recent = recent;
  }

  /** The model's words are a draft, and may be untrue. So they show as its thinking, never as an answer. */
  ask({ sampling, isEnough = hasBlock }: Asking = {}): Promise<Reply> {
    const emit = (event: CopilotEvent): void =>
      this.scope.emit(event.type === 'text' ? { ...event, type: 'thinking' } : event);
    const via: Via = (model) => ({
      name: model.name,
      chat: (request, signal) => until(isEnough, model.chat({ ...request, sampling }, signal)),
    });
    // The job says what becomes of the text, so no block of it is a call, and none is left out.
    return requestReply({ ...this.scope, emit, raw: true }, true, { wish: 'explanation', succeeded: [] }, via);
  }

  /** Keeps in the thread what was used of a reply. */
  remember(content: string): void {
    this.scope.thread.add({ message: { role: 'assistant', content, calls: [] }, gist: [] });
  }

  /** Adds to the thread what panemate has to say, with what the next piece of work needs. */
  tell(news: string, { facts = [], instruction }: Brief = {}): void {
    const content = [...facts, news, instruction].filter(Boolean).join('\n');
    this.scope.thread.add({ message: { role: 'user', content }, gist: [] });
  }

  run(command: string, reason?: string): Promise<Verdict> {
    return this.turn.call({ name: 'run_command', args: reason ? { command, reason } : { command } });
  }

  /** For a call that the model should not learn to imitate. */
  async callAside(requested: RequestedCall): Promise<Verdict> {
    this.scope.thread.addTools([requested.name]);
    const verdict = await this.turn.call(requested, true);
    // A command may print anything.
    if (requested.name === 'run_command') return verdict;
    const errors = newErrorsIn(verdict.output);
    this.hasNewErrors = this.mustOwnUp = errors !== undefined;
    if (errors) this.tell(`[panemate: ${errors}]`);
    return verdict;
  }

  /** For a command that panemate wrote, or the user. When it is sent back, it comes again, to a card with the warning. */
  async insist(command: string): Promise<Verdict> {
    const verdict = await this.run(command);
    return verdict.isMistake && !verdict.stop ? this.run(command) : verdict;
  }

  notify(message: string): void {
    this.scope.emit({ type: 'notice', message });
  }

  /** After a step that did not happen. The user who stopped it needs no telling. */
  giveUp(stop: DoneReason | undefined, state: string): DoneReason | 'failed' {
    if (!stop) return this.conclude('failed', state);
    this.tell(`[panemate: ${state}]`);
    return stop;
  }

  /** Ends a job in panemate's own words. `forModel` is what a later request should know of it. */
  conclude<Ending extends 'succeeded' | 'failed'>(
    ending: Ending,
    answer: string,
    forModel = `[panemate: ${answer}]`,
  ): Ending {
    const { thread, emit } = this.scope;
    thread.add({ message: { role: 'user', content: forModel }, gist: [forModel.slice(0, 160)] });
    const but = this.mustOwnUp && ending === 'succeeded' ? ` ${OWNING_UP}` : '';
    this.mustOwnUp = false;
    emit({ type: 'text', text: answer + but });
    emit({ type: 'reply_end', cut: false });
    return ending;
  }
}

/** A small model goes on to explain what it wrote, and the user would wait for that. */
async function* until(
  isEnough: (text: string) => boolean,
  events: AsyncIterable<ModelEvent>,
): AsyncGenerator<ModelEvent> {
  let text = '';
  for await (const event of events) {
    if (event.type === 'text' && event.text.trim() && /\n[ \t]*$/.test(text) && isEnough(text)) {
      return yield { type: 'end', reason: 'stop', calls: [], problems: [] };
    }
    if (event.type === 'text') text += event.text;
    yield event;
  }
}

/** What a command printed, without the lines that tell a model how it went. */
export function printedBy({ output }: Verdict, { thread }: TurnScope): string {
  const [, name = ''] = /^\[For the rest: .*"(output:\d+)".*\]$/m.exec(output) ?? [];
  const notes =
    /^(?:\[(?:The user edited the command|It ran in a scratch).*\n)*(?:\[no output\])?|\n\[exit code [\s\S]*$/g;
  return (thread.outputCache.find(name) ?? output.replace(notes, '')).trimEnd();
}

/** Whether a reply is for the ordinary loop, whatever its text. */
export const isCall = ({ calls, problems }: Reply): boolean => calls.length > 0 || problems.length > 0;

const COMPLAINT =
  /^(?:(?:[gm]?awk|e?grep|cut|sort|uniq|sed|cat|wc|head|tail|jq|(?:ba|z)?sh): |[\w-]+: .*(?:No such file or directory|Not a directory|command not found|cannot (?:stat|open|move|create)))/m;

/** A pipeline, a loop and `find -exec` end with 0 whatever failed on the way. */
export const hasWorked = ({ exitCode, output }: Verdict): boolean => exitCode === 0 && !COMPLAINT.test(output);
