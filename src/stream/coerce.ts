import type { JsonSchema } from '../core/messages.js';
import { isFields } from './json-value.js';

/** Reads the object or list that a text spells. */
export type Decoder = (text: string) => unknown;

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const SCHEMA_WORDS = ['type', 'description', 'title', 'value'];

function typesOf({ type, properties, items }: JsonSchema): string[] {
  if (type !== undefined) return [type].flat();
  if (properties) return ['object'];
  return items ? ['array'] : [];
}

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'object') return isFields(value);
  if (type === 'array') return Array.isArray(value);
  return type === 'null' ? value === null : typeof value === type;
}

/** Whether `value` fits `schema` as it is. */
export function fits(value: unknown, schema: JsonSchema): boolean {
  const types = typesOf(schema);
  if (schema.anyOf && !schema.anyOf.some((option) => fits(value, option))) return false;
  if (schema.enum && !schema.enum.includes(value)) return false;
  if (types.length > 0 && !types.some((type) => hasType(value, type))) return false;
  if (Array.isArray(value)) return value.every((item) => fits(item, schema.items ?? {}));
  if (!isFields(value)) return true;
  const properties = Object.entries(schema.properties ?? {});
  return (
    (schema.required ?? []).every((key) => Object.hasOwn(value, key)) &&
    properties.every(([key, property]) => !Object.hasOwn(value, key) || fits(value[key], property))
  );
}

/** `value` in the type that `schema` asks for, or undefined when it plainly is something else. */
export function coerce(value: unknown, schema: JsonSchema, decode: Decoder): unknown {
  if (fits(value, schema)) return value;
  const candidates = [
    ...(schema.anyOf ?? []).map((option) => coerce(value, option, decode)),
    ...typesOf(schema).map((type) => convert(value, type, schema, decode)),
    ...(schema.enum ?? []).filter((option) => !isFields(value) && sameWord(option, value)),
  ];
  const converted = candidates.find((candidate) => candidate !== undefined && fits(candidate, schema));
  if (converted !== undefined) return converted;
  // Some models fill the value into a copy of its schema.
  const isFilledSchema =
    isFields(value) && 'value' in value && Object.keys(value).every((key) => SCHEMA_WORDS.includes(key));
  return isFilledSchema ? coerce(value.value, schema, decode) : undefined;
}

function sameWord(a: unknown, b: unknown): boolean {
  return typeof b !== 'object' && String(a).toLowerCase() === String(b).trim().toLowerCase();
}

function convert(value: unknown, type: string, schema: JsonSchema, decode: Decoder): unknown {
  const text = typeof value === 'string' ? value.trim() : undefined;
  switch (type) {
    case 'string':
      if (Array.isArray(value)) return value.length === 1 ? value[0] : undefined;
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
    case 'integer':
    case 'number':
      return text && NUMBER.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
    case 'boolean':
      return [true, false].find((option) => sameWord(option, value));
    case 'array': {
      const list = text?.startsWith('[') ? decode(text) : [value].flat();
      if (!Array.isArray(list) || value === null) return undefined;
      const items = list.map((item) => coerce(item, schema.items ?? {}, decode));
      return items.includes(undefined) ? undefined : items;
    }
    case 'object':
      return convertFields(text === undefined ? value : decode(text), schema, decode);
    default:
      return undefined;
  }
}

function convertFields(value: unknown, { properties = {} }: JsonSchema, decode: Decoder): unknown {
  if (!isFields(value)) return undefined;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const converted = coerce(item, (Object.hasOwn(properties, key) && properties[key]) || {}, decode);
    return item === null && converted === undefined ? [] : [[key, converted]];
  });
  return entries.some(([, item]) => item === undefined) ? undefined : Object.fromEntries(entries);
}

/** A schema's type in a few words, for a correction. */
export function describeType(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((option) => JSON.stringify(option)).join(' or ');
  if (schema.anyOf) return schema.anyOf.map(describeType).join(' or ');
  const types = typesOf(schema).map((type) =>
    type === 'array' && schema.items ? `array of ${describeType(schema.items)}` : type,
  );
  return types.join(' or ') || 'any';
}
