import type { JSX } from 'preact';
import { oneLine } from './format.js';
import { IconButton } from './icon.js';
import type { Live } from './live.js';

/** The background tasks that have not ended. */
export function Tasks({ live }: { live: Live }): JSX.Element | null {
  const tasks = live.detail?.status.tasks ?? [];
  if (tasks.length === 0) return null;
  return (
    <ul class="tasks" aria-label="Background tasks">
      {tasks.map(({ id, text, state }) => (
        <li key={id}>
          <span class={state === 'waiting' ? 'dot asking' : 'dot working'} />
          <span class="name">
            <span class="muted">Task {id}</span> {oneLine(text)}
          </span>
          <button type="button" class="button quiet" onClick={() => live.runCommand('fg', String(id))}>
            {state === 'waiting' ? 'Show its card' : 'Follow'}
          </button>
          <IconButton name="close" label={`Stop task ${id}`} onClick={() => live.runCommand('tasks', `stop ${id}`)} />
        </li>
      ))}
    </ul>
  );
}
