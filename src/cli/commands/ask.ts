import { Failure, messageOf } from '../../core/failure.js';
import type { Attachment } from '../../core/session.js';
import { EXIT_BY_REASON, exitStatusOf } from '../exit-status.js';
import type { AskFlags } from '../flags.js';
import { withoutPane } from '../one-shot.js';
import { readPipedInput } from '../piped-input.js';

export async function ask(question: string, flags: AskFlags): Promise<number> {
  try {
    return await askOnce(question.trim(), flags);
  } catch (error) {
    if (!flags.json) throw error;
    // A script gets its closing event also when the turn never began.
    const events = [
      { type: 'error', message: messageOf(error) },
      { type: 'done', reason: 'error' },
    ];
    process.stdout.write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
    return exitStatusOf(error);
  }
}

async function askOnce(question: string, flags: AskFlags): Promise<number> {
  const piped = await readPipedInput(!question);
  const request = question || piped?.text;
  if (!request)
    throw new Failure('usage', 'There is no question. Give one, as in: panemate ask "what fills this disk?"');
  const replies: string[] = [];
  const attachments: Attachment[] = [];
  if (piped?.picture) attachments.push({ kind: 'picture', name: 'the piped picture', data: piped.picture });
  else if (question && piped) attachments.push({ kind: 'piped', text: piped.text });
  return withoutPane({ flags, replies }, async (session) => {
    for (const message of piped?.notices ?? []) session.notify(message);
    let reason = await session.send({ text: request, attachments });
    while (replies.length > 0 && reason !== 'interrupted')
      reason = await session.send({ text: replies.splice(0).join('\n') });
    return EXIT_BY_REASON[reason];
  });
}
