import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { shippedFile } from '../../config/paths.js';
import type { Route } from './route.js';

const PARAMETER = /:(\w+)/g;
const refusal = z.object({ error: z.string(), field: z.string().optional().describe('The one at fault.') });

export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = `/api${route.path.replace(PARAMETER, '{$1}')}`;
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  const { version } = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8'));
  return {
    openapi: '3.1.0',
    info: { title: 'panemate', version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Refusal: schemaOf(refusal) },
    },
  };
}

function operationOf({ method, path, summary, input, output, refusals }: Route): object {
  const inPath = [...path.matchAll(PARAMETER)].map(([, name]) => name);
  const schema = input && schemaOf(input);
  const inQuery = method === 'post' ? [] : Object.entries(schema?.properties ?? {});
  const reasons = {
    ...(input && { 400: 'A field is wrong' }),
    401: 'The token is missing or wrong',
    403: 'The Host or the Origin is not this server',
    ...(inPath.length > 0 && { 404: 'Nothing has that id' }),
    ...(method === 'post' && input && { 413: 'The body is too large' }),
    ...refusals,
  };
  const json = (schema: object): object => ({ 'application/json': { schema } });
  const refused = json({ $ref: '#/components/schemas/Refusal' });
  const content = output ? json(schemaOf(output)) : { 'text/event-stream': { schema: { type: 'string' } } };
  return {
    operationId: `${method}${path}`.replace(/\W+/g, '_'),
    summary,
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...inQuery.map(([name, field]) => ({
        name,
        in: 'query',
        required: schema?.required?.includes(name),
        schema: field,
      })),
      ...(output ? [] : [{ name: 'Last-Event-ID', in: 'header', schema: { type: 'integer', minimum: 0 } }]),
    ],
    requestBody: method === 'post' && schema ? { required: 'required' in schema, content: json(schema) } : undefined,
    responses: {
      200: { description: 'Done', content },
      ...Object.fromEntries(
        Object.entries(reasons).map(([status, description]) => [status, { description, content: refused }]),
      ),
    },
  };
}

function schemaOf(type: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...schema } = z.toJSONSchema(type, { io: 'input' });
  return schema;
}
