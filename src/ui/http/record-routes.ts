import * as z from 'zod';
import { Refusal } from './refusal.js';
import { type Route, route } from './route.js';

const search = z.object({
  q: z.string().max(1000).default('').describe('Words that must all be there, in any case.'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
const said = z.array(
  z.object({ kind: z.enum(['request', 'reply', 'step']), text: z.string(), output: z.string().optional() }),
);
const changedFile = z.looseObject({ path: z.string(), kind: z.enum(['created', 'changed', 'deleted']) });

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

function found<Value>(value: Value | undefined, field: string): Value {
  if (value === undefined) throw new Refusal(404, 'There is none with this id.', field);
  return value;
}

export const RECORD_ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/sessions/:id/earlier',
    summary: 'What was said in a resumed conversation before its first event',
    output: said,
    handle: ({ served }) => served.earlier,
  }),
  route({
    method: 'get',
    path: '/sessions/:id/changes',
    summary: "The undo records of a session's project and conversation, the latest first",
    output: z.array(
      z.looseObject({
        id: z.string(),
        name: z.string(),
        time: z.string(),
        state: z.enum(['done', 'undone', 'running']),
        files: z.array(changedFile),
        next: z.enum(['undo', 'redo']).optional().describe('The /command that would act on it now.'),
      }),
    ),
    handle: ({ served }) => served.hosted.changes(),
  }),
  route({
    method: 'get',
    path: '/sessions/:id/changes/:change',
    summary: 'The files of one change, before and after',
    output: z.array(changedFile.extend({ before: z.string().optional(), after: z.string().optional() })),
    handle: async ({ served, exchange }) =>
      found(await served.hosted.filesOf(exchange.req.param('change') ?? ''), 'change'),
  }),
  route({
    method: 'get',
    path: '/conversations',
    summary: 'List or search the saved conversations, the latest first',
    input: search,
    output: z.array(
      z.object({ id: z.string(), title: z.string(), changed: z.string(), excerpt: z.string().optional() }),
    ),
    handle: ({ site, input }) => site.host.conversations(wordsOf(input.q), input.limit),
  }),
  route({
    method: 'get',
    path: '/conversations/:conversation',
    summary: 'A saved conversation',
    output: said,
    handle: ({ site, exchange }) =>
      found(site.host.transcript(exchange.req.param('conversation') ?? ''), 'conversation'),
  }),
  route({
    method: 'get',
    path: '/audit',
    summary: 'The audit log, the latest record first',
    input: search.extend({ only: z.literal('sent').optional().describe('Only what left this machine.') }),
    output: z.array(z.looseObject({ type: z.string(), time: z.string(), conversation: z.string() })),
    handle: ({ site, input: { q, limit, only } }) =>
      site.host.audit({ words: wordsOf(q), limit, sent: only === 'sent' }),
  }),
];
