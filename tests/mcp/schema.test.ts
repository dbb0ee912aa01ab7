import { expect, test } from 'vitest';
import { withoutReferences } from '../../src/mcp/schema.js';

const to = (name) => ({ $ref: `#/$defs/${name}` });
const object = (properties, more) => ({ type: 'object', properties, ...more });
const size = { type: 'integer', description: 'Bytes' };

test.each([
  ['a reference', to('Size'), size],
  ['one with words of its own', { ...to('Size'), description: 'Most' }, { type: 'integer', description: 'Most' }],
  ['one in allOf', { allOf: [to('Size')], default: 1 }, { ...size, default: 1 }],
  [
    'one in a list',
    { anyOf: [{ items: to('Size') }, { type: 'null' }] },
    { anyOf: [{ items: size }, { type: 'null' }] },
  ],
  ['an escaped one', to('a~1b%20c'), size],
  ['one that adds a property', { ...to('Tree'), properties: { size } }, object({ left: { type: 'object' }, size })],
  ['a circle', to('Tree'), object({ left: { type: 'object' } })],
  ['the root', { $ref: '#' }, { type: 'object' }],
  ['a dangling one', { ...to('None'), description: 'Any' }, { description: 'Any' }],
  ['one on the network', { $ref: 'https://schemas.example/a#/$defs/Size' }, {}],
  ['data', { default: to('Size') }, { default: to('Size') }],
  ['keywords as names', object({ default: to('Size'), $defs: size }), object({ default: size, $defs: size })],
])('%s', (_, given, expected) => {
  const $defs = { Size: size, 'a/b c': to('Size'), Tree: object({ left: to('Tree') }) };
  expect(withoutReferences(object({ x: given }, { $defs }))).toStrictEqual(object({ x: expected }));
});

test('a schema that would multiply stays small, and keeps every argument', () => {
  const level = (next) => object(Object.fromEntries([...'abcdefghij'].map((name) => [name, to(`L${next}`)])));
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`L${index}`, level(index + 1)]));
  const schema = withoutReferences({ ...level(0), $defs });
  expect(JSON.stringify(schema).length).toBeLessThan(50_000);
  expect(schema.properties.j.properties.j.type).toBe('object');
});
