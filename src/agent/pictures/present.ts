import { Failure, messageOf } from '../../core/failure.js';
import type { Image } from '../../core/messages.js';
import type { ChatModel } from '../../core/model.js';
import { pictureDestination } from '../../outbound/outbound.js';
import { readText } from '../../pictures/read-text.js';
import { tokensOfImage } from '../context/budget.js';
import type { TurnScope } from '../scope.js';
import { fence } from '../wording/request.js';
import type { Picture, View } from './album.js';
import { allowedOf } from './consent.js';
import { reopen } from './take.js';

/** In one request. At their largest, these stay under the 20 MB that Gemini takes. */
const MAX_SHOWN = 8;
const NO_ROOM = 'is left out, to make room';
const GONE = 'is no longer at hand';

const keyOf = ({ provider, name }: ChatModel): string => `${provider}/${name}`;
const absent = ({ name }: Picture, why: string): View => ({
  text: `[The picture ${JSON.stringify(name)} ${why}. Do not guess what it shows.]`,
});

/** Before each reply: settles what this model gets of each picture in the thread. The pixels, their text, or neither. */
export async function presentPictures(model: ChatModel, scope: TurnScope): Promise<void> {
  const { album, history } = scope.thread;
  const destination = pictureDestination(model);
  const marked = album.markedIn(history);
  const views = new Map<string, View>();
  const leaveOut = (picture: Picture, why: string, notice?: string): void => {
    const view = absent(picture, why);
    if (notice && album.views.get(picture.id)?.text !== view.text) scope.emit({ type: 'notice', message: notice });
    views.set(picture.id, view);
  };

  const atHand: Picture[] = [];
  for (const picture of marked) {
    const { id, name, keptFrom } = picture;
    if (keptFrom === 'all' || (destination && keptFrom?.includes(destination))) leaveOut(picture, 'was not sent');
    else if (atHand.length === MAX_SHOWN) {
      const isNew = !album.views.has(id);
      leaveOut(picture, NO_ROOM, isNew ? `${name} is left out: a model gets the last ${MAX_SHOWN} pictures.` : '');
    } else {
      if (!picture.pixels) await reopen(picture);
      if (picture.pixels) atHand.push(picture);
      else leaveOut(picture, GONE, `${name} has changed or is gone, and no copy was saved. Give it again to show it.`);
    }
  }

  const sees = model.canSee && !album.blind.has(keyOf(model));
  const shown = await (sees ? asImages : asText)(atHand, model, scope);
  for (const picture of atHand) {
    const view = shown.get(picture.id);
    if (view) views.set(picture.id, view);
    else leaveOut(picture, NO_ROOM, `${picture.name} is left out: it does not fit the model's window.`);
  }
  album.views = views;
}

/** Has the next try give the model their text. False when it was sent no picture. */
export function noteRefusal(error: Failure, { models, thread: { album }, emit }: TurnScope): boolean {
  if (!models.current || ![...album.views.values()].some(({ image }) => image)) return false;
  album.blind.add(keyOf(models.current));
  emit({ type: 'notice', message: error.message });
  return true;
}

/** The latest first, in up to half of the window. */
async function asImages(pictures: Picture[], model: ChatModel, scope: TurnScope): Promise<Map<string, View>> {
  let room = model.contextWindow / 2;
  const images = pictures.flatMap(({ pixels }, index): Image[] => {
    room -= pixels ? tokensOfImage(pixels.image) : 0;
    return pixels && (room >= 0 || index === 0) ? [pixels.image] : [];
  });
  const allowed = await allowedOf(images, model, scope);
  return new Map(
    images.map((image) => [
      image.id,
      allowed.includes(image) ? { text: `[Picture: ${image.name}]`, image } : absent(image, 'was not sent'),
    ]),
  );
}

async function asText(pictures: Picture[], model: ChatModel, scope: TurnScope): Promise<Map<string, View>> {
  const { budget } = scope.thread;
  const views = new Map<string, View>();
  const share = Math.floor(budget.askedBytes / Math.max(1, pictures.filter(({ reading }) => !reading).length));
  let room = budget.askedBytes * 1.25;
  for (const picture of pictures) {
    picture.reading ??= await read(picture, share, model, scope);
    const { id, name, reading } = picture;
    const text = 'text' in reading ? reading.text : '';
    room -= Buffer.byteLength(text);
    if (room < 0 && views.size > 0) break;
    const told = `[You cannot see the picture ${JSON.stringify(name)}. This is the text that was read in it.]`;
    const why = `cannot be shown to you${'text' in reading ? ', and holds no text' : ''}`;
    views.set(id, text ? { text: `${told}\n${fence('text', text)}` } : absent(picture, why));
  }
  return views;
}

async function read(
  { name, pixels }: Picture,
  maxBytes: number,
  model: ChatModel,
  { environment = {}, signal, vault, thread, emit }: TurnScope,
): Promise<NonNullable<Picture['reading']>> {
  const tell = (outcome: string): void =>
    emit({ type: 'notice', message: `${model.name} cannot see pictures, ${outcome}` });
  try {
    const text = await readText(name, pixels?.source ?? new Uint8Array(), environment, signal);
    vault.learn(text);
    if (text) tell(`so it gets the text that tesseract read in ${name}, which may have mistakes.`);
    else tell(`and tesseract found no text in ${name}. Switch to a model that can see.`);
    return { text: thread.outputCache.clip(text, maxBytes) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    tell(`and gets nothing of ${name}: ${messageOf(error)}`);
    return { fault: error.message };
  }
}
