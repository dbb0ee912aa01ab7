import type { askCard } from '../one-shot/ask-card.js';
import type { CardEnding } from '../one-shot/card-prompt.js';
import { runEditor } from '../screen/external-editor.js';
import { LineCard } from './line-card.js';
import { LineReader } from './line-reader.js';
import { LineWriter } from './line-writer.js';

/** As `askCard`, in plain lines. */
export const askCardInLines: typeof askCard = (card, { input, output }, look, environment, { onEnd, onEditing }) => {
  const closed = new AbortController();
  const writer = new LineWriter(output, environment);
  const reader = new LineReader(input, {
    echo: (text) => writer.echo(text),
    // What was typed ahead was meant for the shell, and may be a password.
    onLine: (line) => (reader.isHidden ? undefined : asked.take(line)),
    onStop: (key) => end(key === 'escape' ? { answer: { choice: 'decline' } } : {}),
    onEnd: () => end({ answer: { choice: 'unanswered' } }),
  });
  const asked = new LineCard(card, look, {
    say: (rows) => writer.say(rows),
    prompt() {
      reader.reveal();
      writer.prompt(reader.pending);
    },
    editFile: (path) => reader.lend(() => runEditor(path, environment, closed.signal)),
    onEditing,
    onEnd: end,
  });

  function close(): void {
    closed.abort();
    asked.close();
    reader.stop();
    writer.say([]);
  }

  function end(ending: CardEnding): void {
    close();
    onEnd(ending);
  }

  reader.hide();
  reader.start();
  return { fill: (filled) => asked.fill(filled), takeBack: close };
};
