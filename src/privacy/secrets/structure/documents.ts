import { textInBase64 } from '../base64.js';
import { findingAt, type SecretMatch } from '../finding.js';
import { type Secrecy, secrecyOf } from '../names.js';
import { fitsSecrecy, isCode, isRemark, isWordy } from '../values.js';
import { readBrackets } from './brackets.js';
import type { Field } from './field.js';
import { readIndented } from './indentation.js';
import { readXml } from './xml.js';

/** A field that says what its neighbour's value is, and that neighbour. */
const LABEL =
  /^(?:parameter|option|variable|property|header|setting|attribute|param|env|env-entry)?[_-]?(?:name|key|label|id|variable)$/i;
const VALUE =
  /^(?:parameter|option|default|string|property|header|attribute|param|current|env|env-entry)?[_-]?(?:values?|val|string)$|^default$|^result$/i;
/** Terraform, CloudFormation, AWS's parameter store, GitLab, Postman and HTML mark a value as secret. */
const MARK =
  /^(?:(?:sensitive|noecho|masked|secured?|(?:is_?)?secret)=true|type=(?:securestring|secret|password|concealed))$/i;
const BLOCK = /^[|>][+\d-]{0,2}$/;
/** A template's blank, or nothing. */
const BLANK = /^(?:\{\{|\$[({]|<[^>]*>$|\[\.\.\. |(?:null|~|true|false|\(sensitive value\))$)/;
const HAS_BRACKETS = /[{[]/;

/** `any` is for a value that the document itself declares secret, and `block` for each line of one. */
type Reach = Secrecy | 'any' | 'block';

/** What the fields of one parent say of each other. */
interface Group {
  label?: string;
  isMarked?: boolean;
  kind?: string;
  hasApiVersion?: boolean;
}

/** The values that a document's structure gives away: their name, or their kind, is on another line or field. */
export function findInDocuments(text: string): SecretMatch[] {
  const readings = [
    text.includes('\n') ? findAmong(text, readIndented(text), false) : [],
    HAS_BRACKETS.test(text) ? findAmong(text, readBrackets(text), false) : [],
    text.includes('</') || text.includes('/>') ? findAmong(text, readXml(text), true) : [],
  ];
  return readings.flat();
}

function findAmong(text: string, fields: Field[], isXml: boolean): SecretMatch[] {
  const textOf = ({ start, end }: Field): string => text.slice(start, end);
  const groups = groupsOf(fields, textOf);
  const reaches = new Map<Field | undefined, Reach | 'base64'>();
  const findings: SecretMatch[] = [];
  for (const field of fields) {
    const value = textOf(field);
    const group = groups.get(field.parent) ?? {};
    // Where pairs share a parent, as in a property list, a value goes by the label before it.
    if (value && LABEL.test(field.name)) group.label = value;
    const inherited = reaches.get(field.parent);
    const ownName = isXml || !value || BLOCK.test(value) ? secrecyOf(field.name) : undefined;
    const ownLabel = isXml && value ? secrecyOf(groups.get(field)?.label ?? '') : undefined;
    const reach = reachOf(field, group, inherited) ?? ownName ?? ownLabel;
    if (!reach) continue;
    const isBlock = !field.isQuoted && BLOCK.test(value);
    const isScalar = value && !isBlock && (field.isQuoted || !/^[[{]/.test(value));
    if (!isScalar || inherited === 'block')
      reaches.set(field, isBlock && (reach === 'any' || reach === 'password') ? 'block' : reach);
    if (inherited === 'block' && field.lineStart !== undefined) {
      const line = findingAt(text, field.lineStart, field.end + (field.isQuoted ? 1 : 0));
      if (/[\p{L}\d]/u.test(value) && !BLANK.test(value)) findings.push(line);
    } else if (value && !isBlock && isSecret(value, field, reach))
      findings.push(findingAt(text, field.start, field.end));
  }
  return findings;
}

function groupsOf(fields: Field[], textOf: (field: Field) => string): Map<Field | undefined, Group> {
  const groups = new Map<Field | undefined, Group>();
  for (const field of fields) {
    if (!field.name || field.start === field.end || field.end - field.start > 200) continue;
    const [group, value] = [groups.get(field.parent) ?? {}, textOf(field)];
    groups.set(field.parent, group);
    if (LABEL.test(field.name)) group.label ??= value;
    if (MARK.test(`${field.name}=${value}`)) group.isMarked = true;
    if (field.name === 'kind' && group.kind !== 'Secret') group.kind = value;
    if (field.name === 'resource' && value.startsWith('kubernetes_secret')) group.kind = 'Secret';
    if (field.name === 'apiVersion') group.hasApiVersion = true;
  }
  return groups;
}

function reachOf({ name }: Field, group: Group, inherited: Reach | 'base64' | undefined): Reach | 'base64' | undefined {
  if (inherited === 'any' || inherited === 'block' || inherited === 'base64' || !name) return inherited;
  if (name === 'stringData' || (name === 'data' && group.kind === 'Secret')) return 'any';
  // kubectl prints the kind after the data, where `head` cuts it off.
  if (name === 'data' && group.hasApiVersion && !group.kind) return 'base64';
  if (!VALUE.test(name)) return undefined;
  return group.isMarked ? 'any' : (secrecyOf(group.label ?? '') ?? inherited);
}

function isSecret(value: string, { isQuoted, name }: Field, reach: Reach | 'base64'): boolean {
  if (reach === 'base64') return textInBase64(value) !== undefined || /^[A-Za-z0-9+/]{40,}={0,2}$/.test(value);
  if (!isQuoted && /^[[{]|^[\]})]+,?$/.test(value)) return false;
  if (reach === 'any' || reach === 'block') return !BLANK.test(value);
  if (!isQuoted && (/[;,{]$/.test(value) || (!name && (isCode(value) || isRemark(value))))) return false;
  if (/^[A-Z]/.test(value) && isRemark(value) && !VALUE.test(name)) return false;
  if (reach !== 'password' && isWordy(value) && (name ? value.length < 7 : !/^[\w-]{10,}$/.test(value))) return false;
  return fitsSecrecy(value, reach === 'token' && name && value.includes(' ') && !isRemark(value) ? 'password' : reach);
}
