import { useEffect, useState } from 'preact/hooks';
import type { CommandOutline } from '../../core/session.js';
import { get } from './api.js';

export interface Suggestion {
  label: string;
  detail?: string;
  /** The whole line, once it is taken. */
  line: string;
}

const COMMAND_NAME = /^\/([\w-]*)$/;
/** What is kept of the line, before an argument or the path after an `@`. */
const STEM = /^\/[\w-]+ +(?!.*@)|^.*(?<=^|\s)@(?=\S*$)/;
const DELAY_MS = 80;

export function useSuggestions(text: string, commands: CommandOutline[], sessionPath: string): Suggestion[] {
  const [found, setFound] = useState<{ text: string; words: string[] }>();
  const stem = text.length < 1000 && !text.includes('\n') ? STEM.exec(text)?.[0] : undefined;
  useEffect(() => {
    if (stem === undefined) return;
    const load = (): Promise<void> =>
      get<string[]>(`${sessionPath}/completions?${new URLSearchParams({ line: text })}`).then(
        (words) => setFound({ text, words }),
        () => {},
      );
    const timer = setTimeout(load, DELAY_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const begun = COMMAND_NAME.exec(text)?.[1];
  if (begun !== undefined) {
    return commands
      .filter(({ name }) => name.startsWith(begun))
      .map(({ name, argumentHint, summary }) => ({
        label: `/${name} ${argumentHint ?? ''}`,
        detail: summary,
        line: argumentHint ? `/${name} ` : `/${name}`,
      }));
  }
  const words = stem !== undefined && found?.text === text ? found.words : [];
  return words.map((word) => ({ label: word, line: stem + word })).filter(({ line }) => line !== text);
}
