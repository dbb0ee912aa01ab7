import { Failure } from '../../core/failure.js';
import { bodyText } from '../body-text.js';
import { type Outgoing, readBody, send, type Visit, withinTime } from '../http.js';

export const blocked = (sign: string): Failure => new Failure('failed', `blocked (${sign})`);
export const unreadable = (): Failure => new Failure('failed', 'its answer is not in the expected form');

/** The text that a search service answers. A redirect is not followed, since it could take the query elsewhere. */
export function askService(url: URL, visit: Visit, outgoing: Outgoing): Promise<string> {
  return withinTime(url, visit, async (timed) => {
    const response = await send(url, timed, { ...outgoing, isConfigured: true });
    const { status, headers } = response;
    if ([202, 403, 418, 429].includes(status)) throw blocked(`HTTP ${status}`);
    if (status !== 200) throw new Failure('failed', `HTTP ${status}${headers.location ? ', a redirect' : ''}`);
    return bodyText(await readBody(response, url), headers['content-type']) ?? '';
  });
}
