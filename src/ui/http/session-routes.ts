import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import * as z from 'zod';
import { type Answer, approves, type Choice, MODES } from '../../core/approval.js';
import type { SessionDetail } from '../../core/hosting.js';
import { sizeInWords } from '../../core/quantities.js';
import type { Attachment } from '../../core/session.js';
import { pictureFormat } from '../../pictures/format.js';
import { targetStats } from '../../system/names.js';
import { decode } from '../../system/text.js';
import { streamEvents } from './event-stream.js';
import { LIMITS } from './limits.js';
import { Refusal } from './refusal.js';
import { OK, type Route, route } from './route.js';

const CHOICES: { [Name in Choice]: Name } = {
  approve: 'approve',
  decline: 'decline',
  edit: 'edit',
  insert: 'insert',
  allow_reads: 'allow_reads',
  allow_conversation: 'allow_conversation',
  allow_project: 'allow_project',
  allow_always: 'allow_always',
  scratch: 'scratch',
  approve_without_undo: 'approve_without_undo',
  approve_alongside: 'approve_alongside',
};

const isFolder = (path: string): boolean => path.startsWith('/') && targetStats(path)?.isDirectory() === true;
const name = z.string().min(1).max(1000);
const anyText = z.string().max(LIMITS.textCharacters);
const text = anyText.regex(/\S/, 'It is empty.');
const file = z.strictObject({ name, data: z.base64().describe('Its bytes, in base64. It must be text or a picture.') });
const outline = z.object({
  id: z.string(),
  conversation: z.string().describe('The id that it is saved under.'),
  title: z.string().optional(),
  state: z.enum(['idle', 'working', 'asking']),
  pane: z.string().optional(),
});
const commandOutcome = z.union([
  z.object({ reason: z.string().describe('As in the `done` event.') }),
  z.object({
    question: z
      .looseObject({ id: z.string(), prompt: z.string() })
      .describe('It waits for one of its `options`, or else for a secret.'),
  }),
]);
const answerFields = z.strictObject({
  card: name.describe("The proposal's `id`."),
  choice: z.enum(CHOICES),
  confirm: z.string().optional().describe('`yes`, to approve a `danger` card.'),
  text: text.optional().describe('With `edit`: the new command, or the new text to send.'),
  left_out: z.array(z.int().min(0)).optional().describe("With `approve`: indexes into the proposal's items."),
});

const action = (path: string, summary: string, act: 'interrupt' | 'handOver' | 'clear' | 'showIntent'): Route =>
  route({
    method: 'post',
    path: `/sessions/:id/${path}`,
    summary,
    output: OK,
    handle({ served }) {
      served.session[act]();
      return {};
    },
  });

export const SESSION_ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/sessions',
    summary: 'List the open sessions',
    output: z.array(outline),
    handle: ({ site }) => site.sessions.all.map(({ outline }) => outline),
  }),
  route({
    method: 'post',
    path: '/sessions',
    summary: 'Open a session',
    input: z
      .strictObject({
        cwd: name
          .refine(isFolder, 'It must be the absolute path of a folder.')
          .describe("The server's own by default."),
        provider: name,
        model: name,
        profile: name,
        mode: z.enum(MODES),
        resume: name.describe('The id of a conversation. If a session has it open, that one is returned.'),
        rehearse: z.boolean().describe('Rehearse commands before their cards, unless the setting is off.'),
      })
      .partial(),
    output: outline,
    refusals: { 404: 'There is no conversation to resume', 429: `${LIMITS.sessions} sessions are open` },
    handle: async ({ site, input }) => (await site.sessions.open(input)).outline,
  }),
  route({
    method: 'get',
    path: '/sessions/:id',
    summary: 'How a session stands, with its open card',
    output: outline.extend({ seq: z.int().describe('The id of its last event.'), cwd: z.string().optional() }).loose(),
    async handle({ site: { home }, served }): Promise<SessionDetail> {
      const cwd = await served.hosted.cwd().catch(() => undefined);
      const { openCards: cards, ...snapshot } = served.session.snapshot();
      const queued = [...served.queued].map(({ text }) => text);
      const { outline, isWorking, asked } = served;
      return { ...outline, ...snapshot, cards, cwd, home, queued, isWorking, question: asked?.question };
    },
  }),
  route({
    method: 'delete',
    path: '/sessions/:id',
    summary: 'Stop a session and close it. Its conversation stays saved',
    output: OK,
    refusals: { 409: "It is the pane's" },
    async handle({ site: { sessions }, served }) {
      if (served === sessions.lent) throw new Refusal(409, "This session is the pane's. Type /quit there.");
      await sessions.close(served);
      return {};
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/messages',
    summary: 'Start a request, after any that is under way, and return at once',
    input: z.strictObject({
      text,
      files: z.array(file).max(LIMITS.files).default([]),
      interject: z
        .boolean()
        .default(false)
        .describe('As in the pane: a question is answered beside an open card, and any other text declines it.'),
    }),
    output: OK,
    refusals: { 429: `${LIMITS.pending} requests wait` },
    handle({ served, input: { text, files, interject } }) {
      const names = files.map(({ name }) => name);
      served.send({ text: text.trim().toWellFormed(), attachments: attachmentsOf(files) }, names, interject);
      return {};
    },
  }),
  route({
    method: 'get',
    path: '/sessions/:id/events',
    summary: 'The events of `ask --json`, from the start or from the header `Last-Event-ID`',
    input: z.object({
      view: z.literal('full').optional().describe('What the page reads. It may change in any release.'),
    }),
    refusals: { 429: `${LIMITS.streams} streams are open` },
    handle({ site, served, input, exchange }) {
      const last = exchange.req.header('last-event-id') || '0';
      const { seq } = served.session.snapshot();
      if (!/^\d+$/.test(last) || Number(last) > seq)
        throw new Refusal(400, `It must be the id of one of this session's events, from 0 to ${seq}.`, 'Last-Event-ID');
      if (exchange.req.method === 'HEAD') return new Response();
      if (site.streams >= LIMITS.streams)
        throw new Refusal(429, `${LIMITS.streams} streams are open, which is the limit. Close one first.`);
      const { outgoing } = exchange.env;
      site.streams++;
      outgoing.on('close', () => site.streams--);
      streamEvents(served, outgoing, Number(last), input.view === 'full');
      return RESPONSE_ALREADY_SENT;
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/answers',
    summary: 'Answer a card',
    input: answerFields,
    output: OK,
    refusals: { 409: 'The card has been answered, or has lapsed' },
    handle({ served: { session }, input }) {
      const card = session.snapshot().openCards.find(({ id }) => id === input.card);
      if (!card) throw new Refusal(409, 'It is not open: it has been answered, or has lapsed.', 'card');
      const items = (card.proposal.kind === 'other' && card.proposal.items) || [];
      if (input.left_out?.some((index) => input.choice !== 'approve' || index >= items.length))
        throw new Refusal(400, `It goes with \`approve\`, and this card has ${items.length} items.`, 'left_out');
      if (session.answer(card.id, answerOf(input)) === 'taken') return {};
      if (card.choices.includes(input.choice) && approves(input.choice))
        throw new Refusal(400, 'A `danger` card needs "confirm": "yes".', 'confirm');
      throw new Refusal(400, `This card takes one of: ${card.choices.join(', ')}.`, 'choice');
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/stop',
    summary: 'Stop the turn, as Esc does',
    output: OK,
    handle({ served }) {
      served.stop();
      return {};
    },
  }),
  action('interrupt', 'Send the running command Ctrl-C', 'interrupt'),
  action('hand-over', 'Stop waiting for the running command, and give the model its output so far', 'handOver'),
  action('clear', 'Start a new conversation in this session', 'clear'),
  action('intent', 'Say that a request is likely soon, so that a local model is warmed up', 'showIntent'),
  route({
    method: 'post',
    path: '/sessions/:id/keep',
    summary: 'Give up the rehearsal of a card that is being edited, so that it cannot lapse',
    input: answerFields.pick({ card: true }),
    output: OK,
    handle({ served, input }) {
      served.session.keepCard(input.card);
      return {};
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/mode',
    summary: 'Set how much is asked',
    input: z.strictObject({ mode: z.enum(MODES) }),
    output: OK,
    handle({ served, input }) {
      served.session.setMode(input.mode);
      return {};
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/commands',
    summary: 'Run a /command to its end. Its reply is a `command_reply` event of the full view',
    input: z.strictObject({ name: name.describe('Without the slash.'), argument: anyText.default('') }),
    output: commandOutcome,
    refusals: { 429: `${LIMITS.pending} commands run` },
    handle({ served, input }) {
      if (!served.session.snapshot().commands.some(({ name }) => name === input.name))
        throw new Refusal(400, `There is no command /${input.name}.`, 'name');
      return served.runCommand(input.name, input.argument.trim());
    },
  }),
  route({
    method: 'post',
    path: '/sessions/:id/replies',
    summary: 'Reply to the question of a /command. With no text, it is cancelled',
    input: z.strictObject({ question: name, text: anyText.optional() }),
    output: commandOutcome,
    refusals: { 409: 'No command waits for it' },
    handle: ({ served, input }) => served.reply(input.question, input.text?.trim() || undefined),
  }),
  route({
    method: 'get',
    path: '/sessions/:id/completions',
    summary: 'What the argument of a /command, or a path after an @, could become',
    input: z.object({ line: anyText }),
    output: z.array(z.string()),
    handle: ({ served, input }) => served.session.complete(input.line),
  }),
];

function answerOf({ choice, confirm, text, left_out }: z.output<typeof answerFields>): Answer {
  const typed = confirm === 'yes' ? 'yes' : undefined;
  if (choice === 'edit') {
    if (text === undefined) throw new Refusal(400, '`edit` needs the new text.', 'text');
    return { choice, text };
  }
  // To ignore it would run the old command for someone who meant the new one.
  if (text !== undefined) throw new Refusal(400, 'It goes only with the choice `edit`.', 'text');
  if (choice !== 'approve' || !left_out?.length) return { choice, typed };
  return { choice, typed, leftOut: [...new Set(left_out)].sort((a, b) => a - b) };
}

function attachmentsOf(files: z.output<typeof file>[]): Attachment[] {
  if (files.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0) > LIMITS.fileBytes)
    throw new Refusal(
      413,
      `They may have ${sizeInWords(LIMITS.fileBytes)} in all. Name a larger file by its path.`,
      'files',
    );
  return files.map(({ name, data }) => {
    const bytes = Buffer.from(data, 'base64');
    if (pictureFormat(bytes)) return { kind: 'picture', name: name.toWellFormed(), data: bytes };
    const text = decode(bytes)?.text;
    if (text === undefined || text.includes('\0'))
      throw new Refusal(400, `${name} is not text. Unpack or convert it first.`, 'files');
    return { kind: 'piped', text: `==> ${name.toWellFormed()} <==\n${text.replace(/\r\n?/g, '\n')}` };
  });
}
