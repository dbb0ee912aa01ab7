import type { Adviser } from '../../agent/adviser.js';
import type { Thread } from '../../agent/thread.js';
import { gatherStanding } from './standing.js';

const WITHDRAWN = {
  rules: "[The user's standing rules no longer apply.]",
  notes: '[The earlier project notes do not apply here.]',
  skills: '[There are no skills here.]',
};

/** A warm-up tells the user nothing, so what `standing` finds waits here for the request. */
const noticesByThread = new WeakMap<Thread, { found: string[]; shown: Set<string> }>();

export const notesAdviser: Adviser = {
  async standing(place, scope) {
    const { environment, thread } = scope;
    if (!environment) return {};
    const { texts, notices } = gatherStanding(place, scope, environment);
    noticesByThread.set(thread, { shown: new Set(), ...noticesByThread.get(thread), found: notices });
    for (const key of ['rules', 'notes', 'skills'] as const) texts[key] ||= thread.pinned(key) ? WITHDRAWN[key] : '';
    return texts;
  },

  async forRequest(_request, _place, { thread, emit }) {
    const { found = [], shown } = noticesByThread.get(thread) ?? {};
    for (const message of found) {
      if (!shown?.has(message)) emit({ type: 'notice', message });
      shown?.add(message);
    }
    return undefined;
  },
};
