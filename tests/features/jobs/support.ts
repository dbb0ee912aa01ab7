import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { converse } from '../../support/conversation.js';
import { says } from '../../support/scripted-ollama.js';

export const SMALL = [{ name: 'small:1', show: { model_info: { 'general.parameter_count': 3e9 } } }];
export const writes = (label, text) => says(`\`\`\`${label}\n${text}\n\`\`\`\n`);
export const REPOSITORY =
  'git init -q && git config user.name T && git config user.email t@example.com && git add . && git commit -qm Start';

/** A conversation with a small model in a project, under `--yes` unless there are `answers`. */
export async function withSmallModel(project, replies, options = {}) {
  const flags = { yes: !options.answers, ...options.flags };
  const opened = await converse(replies, { project, models: SMALL, ...options, flags });
  const { cwd, environment: env, shell, of } = opened;
  const sh = (command) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  /** As if the user had just run it in the pane. */
  function userRuns(command) {
    const output = sh(`(${command}) 2>&1; echo $?`).split('\n');
    const commands = [{ command, cwd, exitCode: Number(output.pop()), output: output.join('\n'), outputSeen: 'whole' }];
    shell.takeActivity = async () => [{ commands: commands.splice(0) }];
  }
  const answer = () => of('text').at(-1)?.text;
  return { ...opened, sh, userRuns, answer, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}
