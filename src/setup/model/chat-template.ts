import { open } from 'node:fs/promises';
import type { LocalFile } from '../download/download-file.js';

/** A GGUF file keeps its chat template after the vocabulary, near the start. */
const HEADER_BYTES = 32 * 1024 * 1024;

/** The two ways in which ChatML models were trained to write calls: each in its own tag, or all in one list. */
const CALL_STYLES = {
  each: {
    example: '<tool_call>\n{"name": "tool_name", "arguments": {"argument": "value"}}\n</tool_call>',
    calls: (call: string) => `{{ range $n, $call := .ToolCalls }}<tool_call>\n${call}\n</tool_call>{{ end }}`,
  },
  list: {
    example: '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>',
    calls: (call: string) =>
      `<tool_call>{{ "[" }}{{ range $n, $call := .ToolCalls }}{{ if $n }}, {{ end }}${call}{{ end }}]</tool_call>`,
  },
};

/**
 * The template and stop words for a ChatML model, which Ollama would import without tool support. Any other model
 * keeps the template that Ollama finds for it.
 */
export async function toolTemplateFor(repository: string, files: readonly LocalFile[]): Promise<object> {
  if (!(await speaksChatMl(files))) return {};
  const style = /smollm2/i.test(repository) ? CALL_STYLES.list : CALL_STYLES.each;
  // Ollama takes the first text under `if .ToolCalls` for the tag that opens a call.
  const template = `{{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}

You have access to the following tools:
<tools>[{{ range $n, $tool := .Tools }}{{ if $n }}, {{ end }}{{ json $tool }}{{ end }}]</tools>

To use a tool, reply in exactly this format:
${style.example}
Its result comes back in <tool_response>. When you need no tool, answer in plain words.{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}${style.calls('{"name": "{{ $call.Function.Name }}", "arguments": {{ json $call.Function.Arguments }}}')}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`;
  return { template, parameters: { stop: ['<|im_start|>', '<|im_end|>'] } };
}

async function speaksChatMl(files: readonly LocalFile[]): Promise<boolean> {
  for (const { name, path, size } of files) {
    if (!/\.gguf$|^tokenizer_config\.json$|^chat_template\.jinja$/i.test(name)) continue;
    const file = await open(path);
    const { buffer } = await file
      .read({ buffer: Buffer.alloc(Math.min(size, HEADER_BYTES)) })
      .finally(() => file.close());
    if (buffer.includes('<|im_start|>assistant')) return true;
  }
  return false;
}
