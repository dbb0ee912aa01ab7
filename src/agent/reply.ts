import { Failure } from '../core/failure.js';
import type { Message } from '../core/messages.js';
import type { BlockTerms, ChatModel, ChatRequest, ReplyEnd, ReplyPiece } from '../core/model.js';
import { ImitationFilter } from '../stream/imitation.js';
import type { TurnScope } from './scope.js';
import { failOver } from './switching.js';

export interface Reply extends ReplyEnd {
  text: string;
  thinking: string;
  /** It held a made-up result of a command, which is not in `text`. */
  hasImitation: boolean;
}

/** Stands between the loop and the model, for one reply. */
export type Via = (model: ChatModel) => Pick<ChatModel, 'name' | 'chat'>;

const MAX_OVERFLOWS = 3;
export const CUT_MARK = '[This reply was cut off.]';
/** One notice is enough for a turn. */
const toldOfCompaction = new WeakSet<TurnScope>();

/** One streamed reply to the thread as it stands, which is compacted first when it would not fit. */
export async function requestReply(
  scope: TurnScope,
  canRetry: boolean,
  blockTerms: BlockTerms,
  via: Via = (model) => model,
): Promise<Reply> {
  const { thread, models, signal } = scope;
  for (let overflows = 0; ; ) {
    try {
      const model = await models.ready(signal);
      if (thread.album.pictures.size > 0) await (await import('./pictures/present.js')).presentPictures(model, scope);
      if (!thread.budget.fits(thread.request)) compactWithNotice(scope, false);
      return await replyToThread(via(model), scope, blockTerms);
    } catch (error) {
      const isRefusal = error instanceof Failure && error.kind === 'picture_refused';
      if (isRefusal && (await import('./pictures/present.js')).noteRefusal(error, scope)) continue;
      if (!canRetry) throw error;
      if (error instanceof Failure && error.kind === 'context_overflow' && overflows++ < MAX_OVERFLOWS) {
        thread.budget.noteOverflow();
        if (!compactWithNotice(scope, true)) throw error;
      } else {
        await failOver(error, scope);
      }
    }
  }
}

function compactWithNotice(scope: TurnScope, lastStepOnly: boolean): boolean {
  const { thread, emit } = scope;
  const offered = thread.offeredTools.specs.map(({ name }) => name);
  const hasShrunk = thread.compact({ lastStepOnly });
  const message = "Compacted the conversation to fit the model's window. Your goal is kept.";
  if (hasShrunk && !toldOfCompaction.has(scope)) emit({ type: 'notice', message });
  if (hasShrunk) toldOfCompaction.add(scope);
  const gone = offered.filter((name) => !thread.offeredTools.find(name)).join(', ');
  if (gone) emit({ type: 'notice', message: `To make room, the model must now ask for these tools: ${gone}.` });
  return hasShrunk;
}

async function replyToThread(model: ReturnType<Via>, scope: TurnScope, blockTerms: BlockTerms): Promise<Reply> {
  const { thread } = scope;
  const { request } = thread;
  const written = { text: '', thinking: '' };
  try {
    const reply = await streamReply(model, { ...request, blockTerms }, scope, written);
    if (reply.usage) thread.budget.learn(request, reply.usage);
    return reply;
  } catch (error) {
    if (written.text.trim()) {
      thread.add({ message: { role: 'assistant', content: `${written.text}\n${CUT_MARK}`, calls: [] }, gist: [] });
    }
    throw error;
  }
}

/** Shows a reply as it comes. `written` holds what had come when it throws. */
export async function streamReply(
  model: ReturnType<Via>,
  request: ChatRequest,
  { signal, emit, raw }: TurnScope,
  written = { text: '', thinking: '' },
): Promise<Reply> {
  const imitations = new ImitationFilter((output) => wasPrinted(output, request));
  const show = (piece: ReplyPiece): void => {
    written[piece.type] += piece.text;
    if (piece.text) emit(piece);
  };
  try {
    for await (const event of model.chat(request, signal)) {
      if (event.type === 'end') {
        show({ type: 'text', text: imitations.finish() });
        const tokens = event.usage && { prompt: event.usage.promptTokens, reply: event.usage.replyTokens };
        emit({ type: 'reply_end', cut: event.reason === 'length', tokens });
        return { ...event, ...written, hasImitation: imitations.hasDropped };
      }
      if (event.type === 'text' && !raw) show({ type: 'text', text: imitations.feed(event.text) });
      else if (event.type === 'text' || event.type === 'thinking') show(event);
      else emit(event);
    }
    throw new Failure('reply_cut', `${model.name} stopped before the end of its reply. Ask again.`);
  } catch (error) {
    show({ type: 'text', text: imitations.finish() });
    emit({ type: 'reply_end', cut: written.text !== '' || written.thinking !== '' });
    throw error;
  }
}

/** Whether a result that the model was sent has these very lines. */
function wasPrinted(output: string, { messages }: ChatRequest): boolean {
  const isResult = ({ role, content }: Message): boolean =>
    role === 'tool' || (role === 'user' && content.includes('<terminal'));
  return messages.some(
    (message) => isResult(message) && (!output || `\n${message.content}\n`.includes(`\n${output}\n`)),
  );
}
