import { Failure } from '../core/failure.js';
import type { Place, Shell } from '../core/shell.js';
import type { PaneSet } from '../terminal/pane/pane-set.js';

/** The panes as a shell that can still be asked where it is once it has closed, so that the conversation goes on. */
export function outlivingPane(panes: PaneSet): Shell {
  let last: Place = { kind: 'hookless', program: 'sh', remote: false, identity: '' };
  return {
    async place() {
      try {
        last = await panes.place();
        return last;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        return { ...last, kind: 'hookless', busy: 'its pane has closed', identity: 'closed' };
      }
    },
    facts: () => panes.facts(),
    takeActivity: () => panes.takeActivity(),
    run: (command, options) => panes.run(command, options),
    insert: (command, place) => panes.insert(command, place),
  };
}
