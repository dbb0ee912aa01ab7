import type { PickOption, SlashUi } from '../../core/session.js';
import { clip, oneLine } from '../../text/columns.js';
import { matching } from '../text/matching.js';

/** Says the rows, and resolves to the next line. Undefined when the user stops. */
export type Ask = (rows: string[], isHidden?: boolean) => Promise<string | undefined>;

const LISTED = 10;
const MAX_LABEL_WIDTH = 200;

/** What a /command may ask, as plain lines. */
export function questionsBy(ask: Ask): Required<Pick<SlashUi, 'askHidden' | 'pick'>> {
  async function pick(title: string, options: readonly PickOption[], query = ''): Promise<string | undefined> {
    const found = matching(options, query);
    const shown = found.slice(0, LISTED);
    const more = found.length > LISTED ? [`${found.length - LISTED} more are not listed.`] : [];
    const rows = [
      found.length > 0 ? `${oneLine(title)}:` : 'None has those words.',
      ...shown.map(({ label }, at) => ` ${at + 1}. ${clip(oneLine(label.slice(0, 1000)), MAX_LABEL_WIDTH)}`),
      ...more,
      'Type a number, words to search for, or nothing to leave.',
    ];
    const typed = (await ask(rows))?.trim();
    if (!typed) return undefined;
    return (/^\d\d?$/.test(typed) ? shown[Number(typed) - 1]?.value : undefined) ?? pick(title, options, typed);
  }
  return {
    pick: (title, options) => pick(title, options),
    askHidden: async (prompt) =>
      (await ask([oneLine(prompt), 'What you type is not shown.'], true))?.trim() || undefined,
  };
}
