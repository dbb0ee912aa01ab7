import type { Figure } from '../report.js';
import { newHome, PANEMATE, run } from '../rig/home.js';
import { endReply, nextChat, scriptedOllama } from '../rig/server.js';

export async function promptSize(): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  // A key adds above_my_paygrade, which makes the largest set of starting tools.
  const home = newHome({}, { ...env, GEMINI_API_KEY: 'made-up', GOOGLE_GEMINI_BASE_URL: env.OLLAMA_HOST });
  const running = run([...PANEMATE, 'ask', 'hello'], home);
  const { body, response } = await nextChat(chats, running);
  endReply(response, { content: 'Hello.' });
  await running;
  const result = Buffer.byteLength(body.messages[0]?.content + JSON.stringify(body.tools));
  const measured = `${body.tools?.length} tools, with a cloud key set`;
  return [{ what: 'System prompt and starting tools', measured, result, limit: 2800, unit: 'bytes' }];
}
