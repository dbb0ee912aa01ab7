import { messageOf } from '../../core/failure.js';
import type { FullEvent, Said, SessionDetail, SessionOutline, SessionWish } from '../../core/hosting.js';
import { ApiError, connection, get, listen, loseConnection, post } from './api.js';
import { type Item, Transcript } from './transcript.js';
import { Watched } from './watched.js';

/** After these, more may have changed than the event tells. */
const REFRESHING: FullEvent['type'][] = [
  'request',
  'proposal',
  'task',
  'tool_result',
  'done',
  'command_reply',
  'error',
  'forgotten',
  'gap',
];

/** Counts up when the list of sessions, or what is stored, may have changed. */
export const storedVersion = new Watched(0);

/** Opens a session whose cards are rehearsed. An empty one that is open already serves as a new one. */
export async function openSession(wish: SessionWish = {}): Promise<SessionOutline> {
  const open = wish.resume ? [] : await get<SessionOutline[]>('/sessions');
  const own = sessionStorage.getItem('panemate.opened');
  const empty = open.find(({ id, title, state }) => id === own && !title && state === 'idle');
  const opened = empty ?? (await post<SessionOutline>('/sessions', { ...wish, rehearse: true }));
  if (!wish.resume) sessionStorage.setItem('panemate.opened', opened.id);
  return opened;
}

/** The conversation may never have been saved, and its folder may be gone. */
function reopen(wish: SessionWish): Promise<SessionOutline> {
  return openSession(wish).catch((error: unknown) => {
    const field = error instanceof ApiError && error.field;
    if ((field === 'resume' || field === 'cwd') && wish[field]) return reopen({ ...wish, [field]: undefined });
    throw error;
  });
}

/** One conversation, followed through its session's events, and through a new session when the server has restarted. */
export class Live {
  readonly changes = new Watched(0);
  transcript = new Transcript();
  detail: SessionDetail | undefined;
  /** Why it cannot be opened. */
  fault: string | undefined;
  /** Its session was closed from elsewhere. */
  isClosed = false;
  conversation: string;
  /** The address has one of these: the conversation's id, or the one before it, until the address is put right. */
  ids: Set<string>;
  private seq = 0;
  private refreshes = 0;
  private following: AbortController | undefined;

  constructor(conversation: string) {
    this.conversation = conversation;
    this.ids = new Set([conversation]);
  }

  get path(): string {
    return `/sessions/${this.detail?.id}`;
  }

  get isBusy(): boolean {
    return (
      this.transcript.activity !== undefined ||
      this.transcript.openCard !== undefined ||
      this.detail?.isWorking === true
    );
  }

  follow(): void {
    if (this.following) return;
    const following = new AbortController();
    this.following = following;
    this.read(following.signal)
      .catch((error: unknown) => {
        if (following.signal.aborted) return;
        if (!(error instanceof ApiError) || error.status === 0) return loseConnection();
        this.fault = error.message;
      })
      .finally(() => {
        if (this.following === following) this.following = undefined;
        this.changed();
      });
  }

  pause(): void {
    this.following?.abort();
    this.following = undefined;
  }

  /** Tells whether it was taken. If not, the reason is shown. */
  async act(route: string, body?: object): Promise<boolean> {
    try {
      await post(`${this.path}/${route}`, body);
      return true;
    } catch (error) {
      const isLateAnswer = route === 'answers' && error instanceof ApiError && error.status === 409;
      this.show({ kind: 'error', text: isLateAnswer ? 'That card had closed already.' : messageOf(error) });
      return false;
    } finally {
      void this.refresh();
    }
  }

  runCommand(name: string, argument = ''): Promise<boolean> {
    this.show({ kind: 'request', text: `/${name} ${argument}`.trim() });
    if (this.detail) this.detail = { ...this.detail, isWorking: true };
    return this.act('commands', { name, argument });
  }

  show(item: Item): void {
    this.transcript.items.push(item);
    this.changed();
  }

  private async read(signal: AbortSignal): Promise<void> {
    await this.attach(signal);
    for await (const batch of listen<FullEvent>(`${this.path}/events?view=full`, this.seq, signal)) {
      for (const { seq, event } of batch) {
        this.seq = seq;
        this.transcript.apply(event);
        this.isClosed = event.type === 'closed';
        if (event.type === 'gap') void this.tellOfGap();
        if (event.type === 'status' && this.detail && seq > this.detail.seq) this.detail.status = event.status;
      }
      if (batch.some(({ event }) => REFRESHING.includes(event.type))) void this.refresh();
      this.changed();
    }
    if (!this.isClosed) loseConnection();
  }

  private async attach(signal: AbortSignal): Promise<void> {
    const open = await get<SessionOutline[]>('/sessions');
    const { id } =
      open.find(({ id }) => id === this.detail?.id) ??
      open.find(({ conversation }) => conversation === this.conversation) ??
      (await reopen({ resume: this.conversation, mode: this.detail?.status.mode, cwd: this.detail?.cwd }));
    const isNew = id !== this.detail?.id;
    const earlier = isNew ? await get<Said[]>(`/sessions/${id}/earlier`) : [];
    const detail = await get<SessionDetail>(`/sessions/${id}`);
    signal.throwIfAborted();
    if (isNew) [this.transcript, this.seq] = [new Transcript(earlier), 0];
    if (earlier.length > 0) this.transcript.items.push({ kind: 'divider', text: 'Resumed' });
    [this.fault, this.isClosed] = [undefined, false];
    this.take(detail);
  }

  /** A /clear leaves a gap too, but then there is nothing to miss. */
  private async tellOfGap(): Promise<void> {
    const said = await get<Said[]>(`/conversations/${this.conversation}`).catch(() => []);
    const { items } = this.transcript;
    const requests = (some: { kind: string }[]): number => some.filter(({ kind }) => kind === 'request').length;
    if (requests(said) > requests(items)) items.unshift({ kind: 'divider', text: 'What came before is under History' });
    this.changed();
  }

  private async refresh(): Promise<void> {
    const ordinal = ++this.refreshes;
    const detail = await get<SessionDetail>(this.path).catch(() => undefined);
    if (detail && ordinal === this.refreshes && connection.value === 'online') this.take(detail);
  }

  private take(detail: SessionDetail): void {
    const isStatusOld = detail.id === this.detail?.id && detail.seq < this.seq;
    this.detail = isStatusOld && this.detail ? { ...detail, status: this.detail.status } : detail;
    this.conversation = detail.conversation;
    this.ids.add(detail.conversation);
    storedVersion.set(storedVersion.value + 1);
    this.changed();
  }

  private changed(): void {
    this.changes.set(this.changes.value + 1);
  }
}
