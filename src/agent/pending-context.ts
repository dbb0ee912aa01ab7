import { Failure, messageOf } from '../core/failure.js';
import type { GivenPicture, HistoryEntry } from '../core/messages.js';
import { type CommandRecord, INTERRUPTED_STATUS, type PaneActivity, type Place } from '../core/shell.js';
import { isWithin } from '../system/paths.js';
import { repositoryOf } from '../system/project.js';

import type { Advice, Adviser } from './adviser.js';
import { askedAbout } from './context/asked-about.js';
import { learnFromExcerpted } from './context/excerpted.js';
import type { TurnScope } from './scope.js';
import type { Thread } from './thread.js';
import { pipedForModel } from './wording/piped-input.js';
import { describeActivity, describeGap, describeSetting, oneLine } from './wording/request.js';

const MAX_WAITING_RECORDS = 50;

interface Draft {
  place: Place;
  /** The start of the next user message, whatever its request will be. */
  text: string;
  pins: [key: string, text: string][];
}

/** What the model has not been told yet. A warm-up sends the same text that the request will start with. */
export class PendingContext {
  private readonly advisers: readonly Adviser[];
  private activities: PaneActivity[] = [];
  private readonly noted = new WeakSet<CommandRecord>();
  /** A pane hands its news over once, so a request must wait for what a dropped warm-up is still fetching. */
  private taken: Promise<void> = Promise.resolve();
  /** Cached, so that a warm-up and its request send the same text though the size limit changes between them. */
  private described: { thread: Thread; text: string } | undefined;

  constructor(advisers: readonly Adviser[]) {
    this.advisers = advisers;
  }

  get hasNews(): boolean {
    return this.activities.length > 0;
  }

  async draft(scope: TurnScope): Promise<Draft> {
    const { shell, thread } = scope;
    const taking = this.taken.then(async () => this.absorb(await shell.takeActivity()));
    this.taken = taking.catch(() => {});
    const [place] = await Promise.all([shell.place(), taking]);
    if (this.described?.thread !== thread) await this.learnSecrets(scope);
    const standing = await this.consult(scope, (adviser) => adviser.standing?.(place, scope));
    const pins = standing.flatMap(Object.entries<string>).filter(([key, text]) => text && !thread.hasPinned(key, text));
    if (this.described?.thread !== thread) {
      const { budget, outputCache } = thread;
      const fit = outputCache.fit.bind(outputCache);
      this.described = { thread, text: describeActivity(related(this.activities, place), place.cwd, budget, fit) };
    }
    const parts = [
      ...pins.map(([, text]) => text),
      describeSetting(place, process.platform, new Date()),
      this.described.text,
    ];
    return { place, pins, text: parts.filter(Boolean).join('\n') };
  }

  /** How the next message will most likely start. After a failure, that is as a question about it would. */
  async foresee(scope: TurnScope): Promise<string> {
    const { place, text } = await this.draft(scope);
    if (!this.activities.find(({ pane }) => !pane)?.commands.at(-1)?.exitCode) return text;
    this.noteEnded(scope.thread);
    const advice = await this.consult(scope, (adviser) => adviser.foresee?.(place, scope));
    return [text, ...advice.flatMap(({ facts = [] }) => facts)].join('\n');
  }

  /** Adds the user's request to the thread, after all that the model has not seen yet. Returns the offer to lead it, if any. */
  async addRequest(
    request: string,
    pipedInput: string | undefined,
    scope: TurnScope,
    mayBeLed = false,
    pictures: readonly GivenPicture[] = [],
  ): Promise<Advice | undefined> {
    const { thread, emit } = scope;
    refuseIfTooLong(request, thread);
    const marks: string[] = [];
    for (const picture of pictures) marks.push(await (await import('./pictures/take.js')).takePicture(picture, thread));
    const draft = await this.draft(scope);
    const gap = describeGap(this.activities, request);
    if (gap) emit({ type: 'notice', message: gap });
    this.noteEnded(thread);
    const piped = pipedInput?.trimEnd();
    // With a picture, "this" means that, and no file in the folder.
    const given = piped || marks[0];
    const advice = await this.consult(scope, (adviser) => adviser.forRequest?.(request, draft.place, scope, given));
    const records = related(this.activities, draft.place).flatMap(({ commands }) => commands);
    const more = records.length > 0 ? askedAbout(request, records, draft.text, scope) : [];
    const ran = this.commit(draft, thread);

    if (piped) thread.evidence = { title: 'The piped input', text: piped };
    const input = piped && pipedForModel(piped, request, scope);
    const offer = mayBeLed ? (advice.find(({ job }) => job) ?? advice.find(({ standby }) => standby)) : undefined;
    const job = offer?.job;
    const facts = job?.facts ?? advice.flatMap(({ facts = [] }) => facts);
    const parts = [draft.text, ...facts, ...advice.map(({ text }) => text), ...more, input, ...marks].filter(Boolean);
    thread.addTools(advice.flatMap(({ tools = [] }) => tools));
    const asked = [request, job?.instruction].filter(Boolean).join('\n');
    thread.add(requestEntry(request, `${parts.join('\n')}\n\n${asked}`, ran));
    return offer;
  }

  /** Counts the draft as sent. Returns the lines that stand for it after compaction. */
  commit({ pins }: Draft, thread: Thread): string[] {
    for (const [key, text] of pins) thread.pin(key, text);
    this.noteEnded(thread);
    const records = this.activities.flatMap(({ commands }) => commands);
    const failed = records.findLast(({ exitCode }) => exitCode);
    if (failed) thread.noteFailure(failed.command, `exit code ${failed.exitCode}`, failed.output);
    this.drop();
    return records
      .slice(-3)
      .map(({ command, exitCode }) => `The user ran \`${oneLine(command)}\`: exit code ${exitCode ?? 'not known'}`);
  }

  /** A warm-up that was dropped may still be fetching news. */
  async forget(): Promise<void> {
    await this.taken;
    this.drop();
  }

  private noteEnded({ failures }: Thread): void {
    for (const record of this.activities.find(({ pane }) => !pane)?.commands ?? []) {
      if (record.exitCode === undefined || this.noted.has(record)) continue;
      this.noted.add(record);
      failures.note(record, record.exitCode !== 0 && record.exitCode !== INTERRUPTED_STATUS);
    }
  }

  private drop(): void {
    this.activities = [];
    this.described = undefined;
  }

  private async learnSecrets(scope: TurnScope): Promise<void> {
    for (const record of this.activities.flatMap(({ commands }) => commands)) {
      // A long command is cut for the model.
      scope.vault.learn(record.command);
      await learnFromExcerpted(record, scope);
    }
  }

  private absorb(news: readonly PaneActivity[]): void {
    for (const { pane, commands, screen } of news) {
      if (commands.length === 0 && !screen?.trim()) continue;
      const waiting = this.activities.find((activity) => activity.pane === pane);
      // A command that was still running is told again when it has more to show.
      const earlier = (waiting?.commands ?? []).filter(
        ({ exitCode }) => exitCode !== undefined || commands.length === 0,
      );
      const merged = {
        pane,
        commands: [...earlier, ...commands].slice(-MAX_WAITING_RECORDS),
        screen: screen ?? waiting?.screen,
      };
      if (waiting) Object.assign(waiting, merged);
      else this.activities.push(merged);
      this.described = undefined;
    }
  }

  private async consult<T>(
    { emit, signal }: TurnScope,
    ask: (adviser: Adviser) => Promise<T | undefined> | undefined,
  ): Promise<T[]> {
    const answers: T[] = [];
    for (const settled of await Promise.allSettled(this.advisers.map(async (adviser) => ask(adviser)))) {
      if (settled.status === 'rejected' && !signal.aborted)
        emit({ type: 'notice', message: messageOf(settled.reason) });
      if (settled.status === 'fulfilled' && settled.value !== undefined) answers.push(settled.value);
    }
    return answers;
  }
}

/** Less what ran in another project. The last command may be what the user asks about, wherever it ran. */
function related(activities: readonly PaneActivity[], { cwd, remote }: Place): readonly PaneActivity[] {
  if (!cwd || remote) return activities;
  const project = repositoryOf(cwd) ?? cwd;
  const isNear = (record: CommandRecord): boolean => isWithin(record.cwd, project) || isWithin(project, record.cwd);
  return activities.map((activity) => {
    const { pane, commands } = activity;
    const lastWork = commands.findLast(({ command }) => !/^cd\b[^;&|]*$/.test(command));
    const isKept = (record: CommandRecord): boolean =>
      isNear(record) || record === commands.at(-1) || (record === lastWork && record.exitCode !== 0);
    return pane ? activity : { ...activity, commands: commands.filter(isKept) };
  });
}

/** Keeps a request that no model could be found for, so that "try again" means something. */
export function keepUnsent(request: string, thread: Thread): void {
  if (Buffer.byteLength(request) <= thread.budget.askedBytes) thread.add(requestEntry(request, request, []));
}

function requestEntry(request: string, content: string, ran: string[]): HistoryEntry {
  return { message: { role: 'user', content }, request, gist: [...ran, `User: ${oneLine(request, 160)}`] };
}

function refuseIfTooLong(request: string, { budget, request: sent }: Thread): void {
  const bytes = Buffer.byteLength(request);
  const limit = Math.max(budget.roomForMessages(sent), budget.askedBytes);
  if (bytes <= limit) return;
  throw new Failure(
    'failed',
    `The request has ${bytes} bytes, and the model's window takes about ${limit}. ` +
      'Shorten it, pipe the long part to `panemate ask` with a question, or raise `ollama.num_ctx` in the settings.',
  );
}
