import type { Feature } from '../../agent/feature.js';
import { editsOf, type FileEdit } from '../../core/approval.js';

const MAX_KEPT_CHARACTERS = 2_000_000;

/** /save and /export. */
export const exporting: Feature = {
  start({ conversation }) {
    /** By call. The audit log has the commands, but no file's text. */
    const edits = new Map<string, FileEdit[]>();
    let kept = 0;
    const load = (): Promise<typeof import('./write.js')> => import('./write.js');
    return {
      commands: [
        {
          name: 'save',
          argumentHint: 'FILE',
          summary: 'Write the steps that worked as a script',
          run: async (name) => (await load()).saveScript(name, edits, conversation),
        },
        {
          name: 'export',
          argumentHint: 'FILE',
          summary: 'Write the conversation as Markdown',
          run: async (name) => (await load()).exportMarkdown(name, conversation),
        },
      ],
      onEvent(event) {
        if (event.type === 'forgotten') {
          edits.clear();
          kept = 0;
        }
        if (event.type !== 'proposal' || !event.card.callId) return;
        const files = editsOf(event.card.proposal);
        kept += files.reduce((sum, { before = '', after }) => sum + before.length + after.length, 0);
        if (files.length > 0 && kept <= MAX_KEPT_CHARACTERS) edits.set(event.card.callId, files);
        else edits.delete(event.card.callId);
      },
    };
  },
};
