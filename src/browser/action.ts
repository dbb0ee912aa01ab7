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
  form?: { getAttribute(name: string): string | null };
  type?: string;
  baseURI: string;
  getAttribute(name: string): string | null;
  getRootNode(): { activeElement?: unknown };
}

export async function aim(tabs: Tabs, asked: string, typing?: Typing): Promise<Action> {
  const view = await tabs.look();
  const candidates = view.controls.filter((control) => !typing || takesText(control));
  const named = matching(asked, candidates);
  const control = theOne(asked, named.length > 0 ? named : await selectedBy(asked, candidates, view), candidates);
  const element = await view.page.locator(`aria-ref=${control.ref}`).elementHandle();
  return actionOn(control, element, view, typing && control.options ? optionFor(typing, control) : typing);
}

/** Does it, unless its card would read otherwise by now. Resolves to whether it did. */
export async function perform(tabs: Tabs, action: Action, timeout: number, signal: AbortSignal): Promise<boolean> {
  const { element, control, typing, summary } = action;
  async function stillHolds(): Promise<boolean> {
    const view = await tabs.look();
    const now = view.controls.find(({ ref }) => ref === control.ref);
    const isThere = now && (await element.isVisible().catch(() => false));
    return Boolean(isThere && (await actionOn(now, element, view, typing)).summary === summary);
  }
  if (!(await stillHolds())) return false;
  try {
    // All the waiting, and whatever the page does on hover or focus, comes before the last look.
    await (typing ? element.focus() : element.hover({ timeout }));
    if (!(await stillHolds())) return false;
    const hasFocus = (field: unknown): boolean => (field as PageElement).getRootNode().activeElement === field;
    if (typing && !(await element.evaluate(hasFocus))) return false;
    const options = { timeout, signal };
    if (!typing) await element.click({ ...options, noWaitAfter: true });
    else if (control.options) await element.selectOption({ label: typing.text }, options);
    else await element.fill(typing.text, options);
    if (typing?.submit) await element.press('Enter', { ...options, noWaitAfter: true });
    return true;
  } catch (error) {
    const said = (error as Error).message;
    const hindrance = /intercepts pointer events/.test(said)
      ? 'something else covers it'
      : /element is not (?:editable|enabled|stable)|Cannot type text.*|Malformed value|Element is not an <input>/.exec(
          said,
        )?.[0];
    throw hindrance ? new Failure('failed', `Nothing was done to ${nameOf(control)}: ${hindrance}.`) : error;
  }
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
