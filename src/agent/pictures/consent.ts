import { approves } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import { bytesOf, type Image } from '../../core/messages.js';
import type { ChatModel } from '../../core/model.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import { pictureDestination } from '../../outbound/outbound.js';
import { Gate } from '../gate/gate.js';
import type { TurnScope } from '../scope.js';

/** Asks about those of the pictures that would leave the machine for the first time. Resolves to the ones that may go. */
export async function allowedOf(images: Image[], model: ChatModel, scope: TurnScope): Promise<Image[]> {
  const { outbound, thread, approvals, asides } = scope;
  const destination = pictureDestination(model);
  if (!destination) return images;
  const isAllowed = ({ id }: Image): boolean => outbound.allowsPicture(destination, id);
  const unasked = images.filter((image) => !isAllowed(image)).reverse();
  // A side question comes while the turn waits, and must not put a card behind the open one.
  const canAsk = approvals.openCards.length === 0 && !asides.running;
  if (unasked.length === 0 || !canAsk) return images.filter(isAllowed);

  const text = unasked
    .map((image) => `${image.name}: ${image.width}×${image.height}, ${sizeInWords(bytesOf(image))}`)
    .join('\n');
  const { choice } = await new Gate(scope).ask({
    proposal: { kind: 'send', destination, text, pictureBytes: unasked.reduce((sum, one) => sum + bytesOf(one), 0) },
    notes: [counted(unasked.length, 'picture'), 'no location or other metadata'],
    warnings: [`A picture cannot be masked: ${model.name} gets all that it shows, secrets too.`],
    coveredBy: 'sendPictures',
    choices: ['allow_conversation'],
  });
  const ids = unasked.map(({ id }) => id);
  if (approves(choice)) {
    outbound.allowPictures(destination, choice === 'allow_conversation' ? 'all' : ids);
    return images;
  }
  for (const picture of ids.flatMap((id) => thread.album.pictures.get(id) ?? []))
    picture.keptFrom = [...(picture.keptFrom ?? []), destination];
  const request = thread.history.findLastIndex((entry) => entry.request);
  const isAskedAbout = thread.album.markedIn(thread.history.slice(request)).some(({ id }) => ids.includes(id));
  if (choice === 'unanswered' && isAskedAbout) {
    const problem = `No picture was sent to ${destination}: that takes its own consent.`;
    throw new Failure('needs_approval', problem, { cure: 'Ask from a terminal, or add --send-pictures.' });
  }
  const names = unasked.map(({ name }) => name).join(', ');
  scope.emit({ type: 'notice', message: `${model.name} goes on without ${names}.` });
  return images.filter(isAllowed);
}
