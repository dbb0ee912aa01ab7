/** A node of Playwright's snapshot of the accessibility tree. */
export interface AriaNode {
  role: string;
  name?: string;
  text?: string;
  ref?: string;
  url?: string;
  placeholder?: string;
  cursor?: string;
  checked?: boolean | 'mixed';
  selected?: boolean;
  disabled?: boolean;
  ariaHidden?: boolean;
  children?: (AriaNode | string)[];
}

/** Something on a page that can be clicked or typed into. */
export interface Control {
  number: number;
  ref: string;
  kind: string;
  label: string;
  /** What tells it from its likes: the words of its row, or else the line above. */
  beside: string;
  url?: string;
  options?: string[];
  isChecked?: boolean;
  isDisabled?: boolean;
}

/** A page as short lines of text, the main content first, with each control as `[#3 button: Save]`. */
export interface Outline {
  lines: string[];
  controls: Control[];
}

interface Line {
  parts: (string | { control: Control; shown: string })[];
  mark?: string;
  isRow?: boolean;
}

const KINDS: Readonly<Record<string, string>> = {
  link: 'link',
  button: 'button',
  textbox: 'field',
  searchbox: 'field',
  spinbutton: 'field',
  slider: 'field',
  combobox: 'field',
  listbox: 'list',
  checkbox: 'checkbox',
  switch: 'checkbox',
  menuitemcheckbox: 'checkbox',
  radio: 'option',
  menuitemradio: 'option',
  option: 'option',
  tab: 'tab',
  menuitem: 'item',
};
const INLINE = /^(?:strong|emphasis|code|mark|time|subscript|superscript|insertion|deletion|img)$/;
const CELL = /^(?:cell|gridcell|columnheader|rowheader)$/;
const AROUND_THE_CONTENT = /^(?:navigation|banner|contentinfo|complementary)$/;
const MARKS: Readonly<Record<string, string>> = { heading: '##', listitem: '-', alert: 'Alert:' };
const MAX_LABEL = 80;
const MAX_OPTIONS = 8;
/** A longer list item is a section, whose parts need lines of their own. */
const MAX_ROW = 200;

const shortened = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** `numbers` gives each element the same number as last time, and gains the new ones. */
export function outlineOf(tree: readonly (AriaNode | string)[], numbers: Map<string, number>): Outline {
  const [dialogs, content, around]: [Line[], Line[], Line[]] = [[], [], []];

  function walk(node: AriaNode | string, lines: Line[], isInRow: boolean, isSummary = false): void {
    if (lines.length === 0) lines.push({ parts: [] });
    const add = (part: Line['parts'][0] | undefined): unknown => part && lines.at(-1)?.parts.push(part);
    if (typeof node === 'string') return void add(node);
    const { role, name, text, children = [] } = node;
    const drawn = asDrawnBox(node) ?? node;
    const control = controlOf(drawn, isSummary, numbers);
    const last = lines.at(-1)?.parts.at(-1);
    // A box's label can be clicked too, and is no second thing.
    if (control?.kind === 'item' && typeof last === 'object' && isBoxOf(last.control, control.label)) return;
    if (control) return void add({ control, shown: show(control, drawn) });
    if (role === 'img') return void add(name && `(picture: ${name})`);
    const into = role.endsWith('dialog')
      ? dialogs
      : lines === content && AROUND_THE_CONTENT.test(role)
        ? around
        : lines;
    const isRow = /^(?:row|listitem)$/.test(role) && textOf(node).length <= MAX_ROW;
    const isBlock = isRow || into !== lines || role === 'heading' || !(isInRow || INLINE.test(role) || CELL.test(role));
    if (isBlock) into.push({ parts: [], mark: MARKS[role], isRow });
    else if (CELL.test(role) && lines.at(-1)?.parts.length) add('|');
    const own = text ?? (children.length === 0 ? name : undefined);
    if (own) walk(own, into, isInRow);
    for (const [index, child] of children.entries())
      walk(child, into, isRow || isInRow || role === 'heading', role === 'group' && index === 0);
    if (isBlock) into.push({ parts: [], isRow: isInRow });
  }
  for (const node of tree) walk(node, content, false);
  return finish([...dialogs, ...content, ...around].filter(({ parts }) => parts.length > 0));
}

function finish(found: Line[]): Outline {
  const controlsOf = ({ parts }: Line): Control[] =>
    parts.flatMap((part) => (typeof part === 'string' ? [] : part.control));
  const controls = found.flatMap(controlsOf);
  const counts = new Map<string, number>();
  for (const { label } of controls) counts.set(label, (counts.get(label) ?? 0) + 1);
  let above = '';
  const lines = found.map((line) => {
    const labels = new Set(controlsOf(line).map(({ label }) => label));
    // A field's label stands beside it as text too.
    const parts = line.parts.filter((part) => typeof part !== 'string' || !labels.has(part));
    const words = parts.filter((part) => typeof part === 'string' && part !== '|').join(' ');
    for (const control of controlsOf(line)) {
      const isUnclear = !control.label || (counts.get(control.label) ?? 0) > 1;
      const others = [...labels].filter((label) => counts.get(label) === 1 && label !== control.label).join(' ');
      if (line.isRow || isUnclear) control.beside = shortened(words || others || (isUnclear ? above : ''), MAX_LABEL);
    }
    above = words || above;
    const shown = parts.map((part) => (typeof part === 'string' ? part : part.shown));
    return [line.mark ?? [], ...shown]
      .flat()
      .join(' ')
      .replace(/ (?=[.,;!?](?: |$))/g, '');
  });
  return { lines, controls };
}

const isBoxOf = ({ kind, label }: Control, text: string): boolean =>
  /^(?:checkbox|option)$/.test(kind) && label === text;

/** A page that draws its own switch hides the real box in the label, which takes the click in its place. */
function asDrawnBox(node: AriaNode): AriaNode | undefined {
  if (node.role !== 'generic' || !node.ref) return undefined;
  const [box, other] = (node.children ?? []).filter((child) => typeof child !== 'string' && KINDS[child.role]);
  if (typeof box !== 'object' || other || box.ref || !/^(?:checkbox|switch|radio)$/.test(box.role)) return undefined;
  const words = (node.children ?? []).map((child) => (child === box ? '' : textOf(child))).join(' ');
  const isLabel = node.cursor === 'pointer' && words.trim() === (box.name ?? '') && !holdsControl(node);
  return isLabel ? { ...box, ref: node.ref } : undefined;
}

function controlOf(node: AriaNode, isSummary: boolean, numbers: Map<string, number>): Control | undefined {
  const { role, ref, name, url, checked, disabled } = node;
  const options = optionsOf(node);
  const isPlainlyClickable = node.cursor === 'pointer' || (isSummary && role === 'generic' && name);
  const kind = options.length > 0 ? 'list' : (KINDS[role] ?? (isPlainlyClickable ? 'item' : undefined));
  // A list that the page draws itself, or a card with buttons, is used through what it holds.
  if (!ref || !kind || ((role === 'listbox' || !KINDS[role]) && holdsControl(node))) return undefined;
  const number = numbers.get(ref) ?? numbers.size + 1;
  numbers.set(ref, number);
  const label = name ?? (kind === 'field' || kind === 'list' ? (node.placeholder ?? '') : textOf(node));
  return {
    number,
    ref,
    kind,
    label: shortened(label, MAX_LABEL),
    beside: '',
    url,
    options: kind === 'list' ? options.map((option) => option.name ?? '') : undefined,
    isChecked: kind === 'checkbox' ? checked === true : undefined,
    isDisabled: disabled,
  };
}

function show({ number, kind, label, options, isDisabled }: Control, node: AriaNode): string {
  const chosen = optionsOf(node).filter(({ selected }) => selected);
  const value =
    kind === 'field'
      ? (node.text ?? node.children?.filter((child) => typeof child === 'string').join(' '))
      : chosen.map(({ name }) => name).join(', ');
  const choices = options && [...options.slice(0, MAX_OPTIONS), ...(options.length > MAX_OPTIONS ? ['…'] : [])];
  const states = [node.checked === true && 'checked', node.selected && 'selected', isDisabled && 'disabled'];
  const details = [choices && `of ${choices.join(', ')}`, ...states].filter(Boolean).join('; ');
  return `[#${number} ${kind}${label && `: ${label}`}${value ? ` = ${shortened(value, MAX_ROW)}` : ''}${details && ` (${details})`}]`;
}

export const nodesIn = ({ children = [] }: Pick<AriaNode, 'children'>): AriaNode[] =>
  children.flatMap((child) => (typeof child === 'string' ? [] : [child, ...nodesIn(child)]));

/** Those of a `select`, which have no place on the page of their own. */
function optionsOf(node: AriaNode): AriaNode[] {
  return /^(?:combobox|listbox)$/.test(node.role)
    ? nodesIn(node).filter(({ role, ref }) => role === 'option' && !ref)
    : [];
}

const holdsControl = (node: AriaNode): boolean => nodesIn(node).some(({ role, ref }) => ref && KINDS[role]);

function textOf(node: AriaNode | string): string {
  if (typeof node === 'string') return node;
  return node.text ?? node.name ?? (node.children ?? []).map(textOf).filter(Boolean).join(' ');
}
