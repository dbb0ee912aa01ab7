import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import * as z from 'zod';
import { Failure, messageOf } from '../../core/failure.js';
import { openApiDocument } from './openapi.js';
import { pageFiles } from './page-files.js';
import { RECORD_ROUTES } from './record-routes.js';
import { Refusal } from './refusal.js';
import { answer, checked, type Exchange, type Route, route, type Site } from './route.js';
import { SESSION_ROUTES } from './session-routes.js';

const bearerOf = ({ req }: Exchange): string => /^Bearer +(.+)$/i.exec(req.header('authorization') ?? '')?.[1] ?? '';

const ROUTES: Route[] = [
  ...SESSION_ROUTES,
  ...RECORD_ROUTES,
  route({
    method: 'post',
    path: '/sign-in',
    summary: "Trade the token, or a link's code, for a key that a browser keeps for a week",
    output: z.object({ key: z.string() }),
    async handle({ site: { credentials }, exchange }) {
      if (credentials.kindOf(bearerOf(exchange)) === 'key') throw new Refusal(403, 'A key cannot renew itself.');
      return { key: await credentials.issueKey() };
    },
  }),
  route({
    method: 'get',
    path: '/openapi.json',
    summary: 'This document',
    output: z.looseObject({ openapi: z.string() }),
    handle: () => openApiDocument(ROUTES),
  }),
];

const proofQuery = z.object({ issued: z.coerce.number(), challenge: z.string().max(100) });

export function createApp(site: Site): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.use('/api/*', (exchange, next) => {
    if (site.credentials.kindOf(bearerOf(exchange))) return next();
    exchange.header('www-authenticate', 'Bearer');
    throw new Refusal(401, 'Send "Bearer TOKEN", with the token of `panemate serve`.', 'Authorization');
  });

  for (const each of ROUTES) app.on(each.method, `/api${each.path}`, (exchange) => answer(each, site, exchange));
  for (const { path } of ROUTES) {
    app.all(`/api${path}`, (exchange) => {
      const methods = ROUTES.filter((each) => each.path === path).map(({ method }) => method.toUpperCase());
      exchange.header('allow', methods.join(', '));
      throw new Refusal(405, `This path takes ${methods.join(' or ')}.`);
    });
  }
  for (const { paths, respond } of pageFiles()) app.on('get', paths, respond);
  app.get('/proof', (exchange) => {
    const { issued, challenge } = checked(proofQuery, exchange.req.query());
    return exchange.json({ proof: site.credentials.proof(issued, challenge) });
  });

  app.notFound((exchange) => exchange.json({ error: 'There is no such route. /api/openapi.json lists them.' }, 404));
  return app.onError((error, exchange) => {
    if (error instanceof Refusal) return exchange.json({ error: error.message, field: error.field }, error.status);
    const status = error instanceof Failure ? (error.kind === 'usage' ? 400 : 422) : 500;
    return exchange.json({ error: messageOf(error) }, status);
  });
}
