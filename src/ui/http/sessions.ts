import type { Host, Hosted, SessionWish } from '../../core/hosting.js';
import { shortId } from '../../core/short-id.js';
import { LIMITS } from './limits.js';
import { Refusal } from './refusal.js';
import { ServedSession } from './served-session.js';

/** The sessions of one server. An id is never used again, so a stale `Last-Event-ID` cannot meet another journal. */
export class Sessions {
  /** The pane's, which is not this server's to close. */
  readonly lent: ServedSession | undefined;
  private readonly host: Host;
  private readonly byId = new Map<string, ServedSession>();
  private opening: Promise<unknown> = Promise.resolve();

  constructor(host: Host, lent?: Hosted) {
    this.host = host;
    this.lent = lent && this.add(lent);
  }

  get all(): ServedSession[] {
    return [...this.byId.values()];
  }

  find(id: string): ServedSession {
    const found = this.byId.get(id);
    if (found) return found;
    throw new Refusal(404, 'No open session has this one. GET /api/sessions lists them.', 'id');
  }

  /** One at a time, so that the limit holds, and two tabs that resume one conversation share its session. */
  open(wish: SessionWish): Promise<ServedSession> {
    const opened = this.opening.then(async () => {
      const { resume } = wish;
      const live = this.all.find(({ hosted }) => hosted.conversation() === resume);
      if (live) return live;
      if (this.byId.size >= LIMITS.sessions)
        throw new Refusal(429, `${LIMITS.sessions} sessions are open, which is the limit. Close one first.`);
      if (resume !== undefined && !this.host.transcript(resume))
        throw new Refusal(404, 'No saved conversation has this id. GET /api/conversations lists them.', 'resume');
      for (const field of ['provider', 'profile'] as const) {
        const given = wish[field];
        if (given !== undefined && !this.host.names(field).includes(given))
          throw new Refusal(400, `It must be one of: ${this.host.names(field).join(', ')}.`, field);
      }
      return this.add(await this.host.open(wish));
    });
    this.opening = opened.catch(() => {});
    return opened;
  }

  async close(served: ServedSession, reason: 'closed' | 'stopping' = 'closed'): Promise<void> {
    this.byId.delete(served.id);
    if (served !== this.lent) await served.close();
    served.ended.abort(reason);
  }

  async closeAll(): Promise<void> {
    await this.opening;
    await Promise.all(this.all.map((served) => this.close(served, 'stopping')));
  }

  private add(hosted: Hosted): ServedSession {
    const served = new ServedSession(shortId() + shortId(), hosted, this.host.transcript(hosted.conversation()) ?? []);
    this.byId.set(served.id, served);
    return served;
  }
}
