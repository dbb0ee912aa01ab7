import { RunScript } from '../../../tools/run-script.js';
import type { Feature } from '../../agent/feature.js';
import { findProgram } from '../../system/programs.js';

const ASKS_FOR_SCRIPT = /\brun_script\b|\b(?:in|use|using|with) (?:a|the) sandbox\b/;

export const scripts: Feature = {
  tools: [RunScript],
  start: ({ conversation, environment }) => {
    let hasSandbox: boolean | undefined;
    const onNoSandbox = (): void => {
      hasSandbox = false;
    };
    return {
      advisers: [
        {
          forRequest: async (request) =>
            ASKS_FOR_SCRIPT.test(request.toLowerCase()) ? { tools: ['run_script'] } : undefined,
        },
      ],
      capabilities: { scripts: async (call) => (await import('./capabilities.js')).capabilities(call, onNoSandbox) },
      withheldTools() {
        if (!conversation.models.isLocal) return ['run_script'];
        hasSandbox ??= findProgram(process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap', environment) !== undefined;
        return hasSandbox ? [] : ['run_script'];
      },
    };
  },
};
