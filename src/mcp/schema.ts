import { unescape as unescaped } from 'node:querystring';
import { type Fields, isFields } from '../stream/json-value.js';

/** How many references deep to go. The first that keeps within the limit counts. */
const DEPTHS = [8, 4, 2, 1];
/** Of all that is copied in. The model reads the schema with every request. */
const MAX_COPIED_CHARACTERS = 32_000;
/** Their values are data, in which `$ref` means nothing. */
const DATA_KEYS = ['const', 'default', 'enum', 'examples'];
/** Their values are schemas under names, which may be any word. */
const NAMING_KEYS = ['properties', 'patternProperties', 'dependentSchemas'];
const DROPPED_KEYS = ['$schema', '$defs', 'definitions'];

/**
 * A tool's schema with each local `$ref` written out, since Ollama drops those and the reply's parser follows none.
 * One that is circular or too deep keeps its type and description. One that leads elsewhere is never fetched.
 */
export function withoutReferences(root: Fields): Fields {
  for (const depth of DEPTHS) {
    const { schema, isWhole } = writtenOut(root, depth);
    if (isWhole) return schema;
  }
  return writtenOut(root, 0).schema;
}

function writtenOut(root: Fields, maxDepth: number): { schema: Fields; isWhole: boolean } {
  let copied = 0;

  function follow(reference: string, open: Fields[]): Fields {
    const target = targetOf(reference, root);
    if (!target || copied > MAX_COPIED_CHARACTERS) return {};
    if (open.includes(target) || open.length > maxDepth) return { type: target.type, description: target.description };
    copied += JSON.stringify(target).length;
    return expand(target, [...open, target]);
  }

  function expand(schema: Fields, open: Fields[]): Fields {
    const inner = (value: unknown): unknown =>
      Array.isArray(value) ? value.map(inner) : isFields(value) ? expand(value, open) : value;
    const { $ref, ...own } = mapValues(schema, (value, key) => {
      if (DROPPED_KEYS.includes(key)) return undefined;
      if (DATA_KEYS.includes(key)) return value;
      return NAMING_KEYS.includes(key) && isFields(value) ? mapValues(value, inner) : inner(value);
    });
    // Generators for older drafts wrap a reference like this, to give it a description.
    const { allOf, ...beside } = own;
    const merged = Array.isArray(allOf) && allOf.length === 1 ? joined(allOf[0], beside) : own;
    return typeof $ref === 'string' ? joined(follow($ref, open), merged) : merged;
  }

  const schema = expand(root, [root]);
  return { schema, isWhole: copied <= MAX_COPIED_CHARACTERS };
}

/** The words of `own` win, and the properties of both count. */
function joined(base: unknown, own: Fields): Fields {
  if (!isFields(base)) return own;
  const both = { ...mapValues(base, (value) => value), ...own };
  if (isFields(base.properties) && isFields(own.properties))
    both.properties = { ...base.properties, ...own.properties };
  if (Array.isArray(base.required) && Array.isArray(own.required)) {
    both.required = [...new Set([...base.required, ...own.required])];
  }
  return both;
}

/** Follows a JSON pointer, such as `#/$defs/Item`. */
function targetOf(reference: string, root: Fields): Fields | undefined {
  const [start, ...steps] = unescaped(reference).split('/');
  let found: unknown = start === '#' ? root : undefined;
  for (const step of steps) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    found = found instanceof Object && Object.hasOwn(found, key) ? (found as Fields)[key] : undefined;
  }
  return isFields(found) ? found : undefined;
}

/** Leaves out what becomes undefined. */
function mapValues(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  const entries = Object.entries(fields).map(([key, value]) => [key, change(value, key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
