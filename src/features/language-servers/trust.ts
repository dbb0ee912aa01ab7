import type { FeatureContext } from '../../agent/feature.js';
import { Gate } from '../../agent/gate/gate.js';
import type { Question } from '../../agent/gate/question.js';
import { onOneLine } from '../../files/listing.js';
import { setTrusted } from '../../lsp/trust.js';
import { shownPath } from '../../system/paths.js';
import { serversOf } from './installed.js';
import { projectAt } from './servers.js';

/** This feature's part of /trust. Undefined where it has nothing to trust, or to withdraw. */
export async function trustLanguageServers(withdraws: boolean, context: FeatureContext): Promise<string | undefined> {
  const here = await projectAt(await context.shell.place(), context);
  if (!here || (withdraws && !here.isTrusted)) return undefined;
  const { root } = here;
  if (withdraws) {
    await setTrusted(root, false, context.environment);
    return `No language server runs in ${root} now.`;
  }
  if (here.isTrusted) return `Language servers may run in ${root}. \`/trust withdraw\` ends that.`;
  const { launches } = await serversOf(here);
  if (launches.length === 0) return undefined;

  const lines = launches.map(({ language, file, kind }) =>
    [`${language.name}:`, onOneLine(shownPath(file, root)), ...kind.args].join(' '),
  );
  const question: Question = {
    proposal: { kind: 'other', summary: [`Let language servers run in ${root}`, ...lines].join('\n'), verb: 'trust' },
    notes: ['holds until /trust withdraw, also for servers that are installed later'],
    warnings: ["A server runs this project's programs and plugins with your rights, and without a card."],
  };
  const { choice } = await context.conversation.inTurn((scope) => new Gate(scope).ask(question));
  if (choice !== 'approve') return 'No language server will run here.';
  await setTrusted(root, true, context.environment);
  return `Language servers now check edits and find names in ${root}.`;
}
