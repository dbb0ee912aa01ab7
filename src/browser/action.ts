import type { ElementHandle } from 'playwright-core';
import { Failure } from '../core/failure.js';
import type { Control } from './outline.js';
import { isLocal } from './reach.js';
import type { Tabs, View } from './tabs.js';
import { matching, nameOf, takesText, theOne } from './target.js';

export interface Typing {
  /** As the card shows it, with placeholders for secrets. */
  shown: string;
  text: string;
  submit: boolean;
}

/** A click, or typing, aimed at one very element. */
export interface Action {
  /** All that it does and where, in plain words. */
  summary: string;
  control: Control;
  element: ElementHandle;
  typing?: Typing;
  /** The address of the frame that holds the element. */
  url: URL;
}

/** The little of the DOM that is used here. */
interface PageElement {
  form?: { noValidate: boolean; elements: Iterable<PageElement>; getAttribute(name: string): string | null };
  formNoValidate?: boolean;
  type?: string;
  name?: string;
  value?: string;
  validationMessage?: string;
  labels?: { firstChild: { textContent: string } | null }[] | null;
  cloneNode(): PageElement;
  baseURI: string;
  getAttribute(name: string): string | null;
  getRootNode(): { activeElement?: unknown };
}

/** A field of these types is emptied by any other text. */
const FORMATS: Readonly<Record<string, string>> = {
  number: '12.5',
  date: '2024-12-31',
  time: '18:30',
  'datetime-local': '2024-12-31T18:30',
  month: '2024-12',
  week: '2024-W52',
};

export async function aim(tabs: Tabs, asked: string, typing?: Typing): Promise<Action> {
  const view = await tabs.look();
  const candidates = view.controls.filter((control) => !typing || takesText(control));
  const named = matching(asked, candidates);
  // A model clicks a choice as a person would, but an open list is no part of the page.
  const [list, otherList] = typing || named.length > 0 ? [] : listsWith(asked, candidates);
  if (list && !otherList) return aim(tabs, `#${list.number}`, { shown: asked, text: asked, submit: false });
  const control = theOne(asked, named.length > 0 ? named : await selectedBy(asked, candidates, view), candidates);
  if (!typing && control.options)
    throw new Failure('failed', `To choose in ${nameOf(control)}, call browser_type with the choice as its text.`);
  const element = await view.page.locator(`aria-ref=${control.ref}`).elementHandle();
  if (typing && !control.options) await checkFormat(element, control, typing.text);
  return actionOn(control, element, view, typing && control.options ? optionFor(typing, control) : typing);
}

const listsWith = (choice: string, controls: readonly Control[]): Control[] =>
  controls.filter(({ options }) => options?.some((option) => option.toLowerCase() === choice.trim().toLowerCase()));

async function checkFormat(element: ElementHandle, control: Control, text: string): Promise<void> {
  const type = await element.evaluate((node: unknown, value) => {
    const copy = Object.assign((node as PageElement).cloneNode(), { value });
    return value && !copy.value ? copy.type : undefined;
  }, text.trim());
  const example = FORMATS[type ?? ''];
  if (example) throw new Failure('failed', `Nothing was done: ${nameOf(control)} takes a text such as ${example}.`);
}

/** Does it, unless its card would read otherwise by now. Resolves to whether it did. */
export async function perform(tabs: Tabs, action: Action, timeout: number, signal: AbortSignal): Promise<boolean> {
  const { element, control, typing, summary } = action;
  const isThere = (): Promise<boolean> => element.isVisible().catch(() => false);
  async function stillHolds(): Promise<boolean> {
    const view = await tabs.look();
    const now = view.controls.find(({ ref }) => ref === control.ref);
    return Boolean(now && (await isThere()) && (await actionOn(now, element, view, typing)).summary === summary);
  }
  if (!(await isThere())) return false;
  // A real box often lies under the one that the page draws, where no click reaches it.
  const isBox = (node: unknown): boolean => /^(?:checkbox|radio)$/.test((node as PageElement).type ?? '');
  const byKeys = typing !== undefined || (await element.evaluate(isBox));
  try {
    // All the waiting, and whatever the page does on hover or focus, comes before the look, which is slow on a long page.
    await (byKeys ? element.focus() : element.hover({ timeout }));
    if (!(await stillHolds())) return false;
    const hasFocus = (field: unknown): boolean => (field as PageElement).getRootNode().activeElement === field;
    if (byKeys && !(await element.evaluate(hasFocus))) return false;
    const options = { timeout, signal };
    const keyboard = tabs.front?.keyboard;
    if (typing && control.options) await element.selectOption({ label: typing.text }, options);
    else if (typing) {
      await element.fill(typing.text, options);
      // Filling presses no key, and a page may search only when one comes up.
      await keyboard?.press('Shift');
    }
    if (!typing || typing.submit) {
      const objection = await objectionTo(element, typing !== undefined);
      if (objection) tabs.traffic.note('remarks', objection);
    }
    if (typing?.submit) await element.press('Enter', { ...options, noWaitAfter: true });
    else if (!byKeys) await element.click({ ...options, noWaitAfter: true });
    else if (!typing) await element.press('Space', { ...options, noWaitAfter: true });
    return true;
  } catch (error) {
    const said = (error as Error).message;
    // The click was made, and the page is still busy with it.
    if (/performing click action(?!.*retrying)/s.test(said)) return true;
    const hindrance = /intercepts pointer events/.test(said)
      ? 'something else covers it'
      : /element is not (?:editable|enabled|stable)|Element is not an <input>/.exec(said)?.[0];
    throw hindrance ? new Failure('failed', `Nothing was done to ${nameOf(control)}: ${hindrance}.`) : error;
  }
}

/** Why Chromium will not send the element's form. It says so in a bubble, which is no part of the page. */
function objectionTo(element: ElementHandle, isField: boolean): Promise<string | undefined> {
  return element
    .evaluate((node: unknown, pressesEnter) => {
      const { form, formNoValidate, type } = node as PageElement;
      if (!form || form.noValidate || formNoValidate || !(pressesEnter || type === 'submit')) return undefined;
      const field = [...form.elements].find(({ validationMessage }) => validationMessage);
      const name = field?.labels?.[0]?.firstChild?.textContent.trim() || field?.name;
      return field && `The form cannot be sent. ${name || 'A field'}: ${field.validationMessage}`;
    }, isField)
    .catch(() => undefined);
}

async function actionOn(control: Control, element: ElementHandle, view: View, typing?: Typing): Promise<Action> {
  const frameUrl = (await element.ownerFrame())?.url() ?? '';
  const url = frameUrl.startsWith('http') ? new URL(frameUrl) : view.url;
  const leadsTo = typing && !typing.submit ? undefined : await destinationOf(element, control, typing !== undefined);
  const sentences = [
    `${deedOf(control, typing)}, ${url.origin === view.url.origin ? '' : `in a frame from ${url.host} `}on ${shortUrl(view.url)}`,
    control.url && leadsTo && leadsTo.href !== `${url.href.replace(/#.*/, '')}#` && `It leads to ${shortUrl(leadsTo)}`,
    !control.url && leadsTo && leadsTo.host !== url.host && `Its form goes to ${leadsTo.host}`,
    typing && !isLocal(url) && `The text goes to ${url.host}`,
  ];
  return { summary: sentences.filter(Boolean).join('. '), control, element, typing, url };
}

function deedOf(control: Control, typing: Typing | undefined): string {
  const name = nameOf(control);
  if (!typing) return `${control.isChecked === undefined ? 'Click' : control.isChecked ? 'Untick' : 'Tick'} ${name}`;
  const text = JSON.stringify(typing.shown);
  const deed = control.options
    ? `Choose ${text} in ${name}`
    : typing.text
      ? `Type ${text} into ${name}`
      : `Empty ${name}`;
  return typing.submit ? `${deed} and press Enter` : deed;
}

function shortUrl({ href }: URL): string {
  return href.length > 200 ? `${href.slice(0, 199)}…` : href;
}

/** Where a link leads, or where the form is sent. */
async function destinationOf(element: ElementHandle, { url }: Control, isField: boolean): Promise<URL | undefined> {
  const [base, action] = await element.evaluate((node: unknown, pressesEnter) => {
    const own = node as PageElement;
    const submits = own.form && (pressesEnter || own.type === 'submit' || own.type === 'image');
    return [own.baseURI, submits ? (own.getAttribute('formaction') ?? own.form?.getAttribute('action')) : undefined];
  }, isField);
  const address = url ?? action;
  return address && URL.canParse(address, base ?? undefined) ? new URL(address, base ?? undefined) : undefined;
}

function optionFor(typing: Typing, control: Control): Typing {
  const { options = [] } = control;
  const listed = options.map((label, index) => ({ ...control, label, beside: '', number: -index - 1 }));
  const [found, other] = matching(typing.text, listed);
  if (found && !other) return { shown: found.label, text: found.label, submit: false };
  throw new Failure('failed', `Choose one of these in ${nameOf(control)}: ${options.slice(0, 30).join(', ')}.`);
}

/** A model that knows the page's source writes CSS selectors. */
async function selectedBy(selector: string, controls: readonly Control[], { page }: View): Promise<Control[]> {
  const elements = page.locator(`css=${selector}`);
  if (!(await elements.count().catch(() => 0))) return [];
  const isSelected = ({ ref }: Control): Promise<number> => page.locator(`aria-ref=${ref}`).and(elements).count();
  const counts = await Promise.all(controls.slice(0, 200).map(isSelected));
  return controls.filter((_, index) => counts[index]);
}
