// What the user docs of release 0.1.0 (commit 43f496e) show. Nothing is added here. To take something out is a break,
// which needs an upgrade step in CHANGELOG.md.

/** Each command's flags. One that takes a value ends in `=`, and then in its choices, if it has any. */
export const COMMANDS = {
  open: '--model= --provider= --tools= --mode=confirm|auto|plan --continue --resume= --target=',
  drive: '--model= --provider= --tools= --mode=confirm|auto|plan --continue --resume= --target=',
  ask: '--model= --provider= --tools= --mode=confirm|auto|plan --continue --resume= --json --dry-run --yes --online',
  cmd: '--explain --model= --provider=',
  fix: '--print --model= --provider=',
  check: '--json',
  undo: '--yes',
  models: '--json',
  connect: '--remove',
  eval: '--model= --raw --json --suite= --sample= --seed=',
  chats: '--limit= --all',
  setup: '--yes --model= --no-model --shell=bash|zsh|fish --no-shell --no-tmux --no-test',
  doctor: '--json',
  uninstall: '--yes --delete-data',
  init: '',
};

/** Each with the words that may follow it. */
export const SLASH_COMMANDS = [
  'help',
  'clear',
  'copy',
  'quit',
  'mode confirm auto plan',
  'context',
  'compact',
  'undo',
  'diff',
  'panes add remove target',
  'forget',
  'watch off',
  'model',
  'models',
  'connect remove',
  'escalate',
  'consent withdraw',
  'add',
  'memory add forget edit rules',
  'init replace',
  'map',
  'resume',
  'tools',
  'mcp enable disable',
  'trust withdraw',
];

/** A `?` marks an argument that may be left out. */
export const TOOLS = [
  { name: 'run_command', args: 'command reason?' },
  { name: 'read_file', args: 'path start_line? end_line?' },
  { name: 'request_tools', args: 'group?' },
  { name: 'above_my_paygrade', args: 'question' },
  { name: 'read_manual', args: 'program topic?', group: 'manual' },
  { name: 'list_files', args: 'path? glob?', group: 'files' },
  { name: 'search_files', args: 'pattern path? glob?', group: 'files' },
  { name: 'edit_file', args: 'path old_text new_text', group: 'files' },
  { name: 'write_file', args: 'path content', group: 'files' },
  { name: 'web_search', args: 'query', group: 'web' },
  { name: 'web_read', args: 'url', group: 'web' },
  { name: 'remember', args: 'fact', group: 'memory' },
  { name: 'recall', args: 'query?', group: 'memory' },
  { name: 'scratchpad', args: 'text?' },
  { name: 'load_skill', args: 'name', group: 'skills' },
];

/** Every key of config.toml, each with a value that is not its default where there is another. */
export const SETTINGS = {
  version: 1,
  model: 'qwen3:8b',
  mode: 'auto',
  max_steps: 7,
  command_timeout: 45,
  save_conversations: false,
  offline: true,
  warm_up: false,
  theme: 'dark',
  provider: 'team',
  syntax_check: false,
  ollama: { host: '127.0.0.1:2', num_ctx: 12288, think: true },
  download: {
    source: 'huggingface',
    huggingface_model: 'someone/small-GGUF',
    huggingface_url: 'https://mirror.example.com',
    ollama_release_url: 'https://mirror.example.com/ollama',
  },
  commands: { allow: ['make test'], deny: ['git push *'] },
  undo: { max_copy_mb: 50, max_total_mb: 100, max_age_days: 30 },
  escalation: { provider: 'anthropic', model: 'strong' },
  fallback: { provider: 'openai', model: 'spare' },
  providers: {
    team: {
      url: 'https://llm.example.com/v1',
      key_variable: 'TEAM_LLM_KEY',
      model: 'big',
      format: 'anthropic',
      window: 32768,
    },
  },
  web: {
    searxng_url: 'https://search.example.com/',
    duckduckgo_url: 'https://example.com/front',
    duckduckgo_links_url: 'https://example.com/d.js',
    duckduckgo_html_url: 'https://example.com/html',
    duckduckgo_lite_url: 'https://example.com/lite',
    allow_hosts: ['wiki:8080'],
    timeout: 2.5,
  },
  notes: { project: false, max_bytes: 2000 },
  mcp: { allow: ['demo__echo'], timeout: 5, max_local_tools: 3 },
};

export const CHOICES = {
  mode: ['confirm', 'auto', 'plan'],
  theme: ['terminal', 'light', 'dark'],
  'download.source': ['auto', 'ollama', 'huggingface'],
  'providers.team.format': ['openai', 'anthropic', 'gemini', 'ollama'],
};

/** The variables that override a setting, each with a value. */
export const SETTING_VARIABLES = [
  ['PANEMATE_MODEL', 'model', 'other:1b'],
  ['PANEMATE_PROVIDER', 'provider', 'gemini'],
  ['OLLAMA_HOST', 'ollama.host', '127.0.0.1:3'],
  ['PANEMATE_DOWNLOAD_SOURCE', 'download.source', 'ollama'],
  ['PANEMATE_HUGGINGFACE_MODEL', 'download.huggingface_model', 'other/repository'],
  ['HF_ENDPOINT', 'download.huggingface_url', 'https://other.example.com'],
];

/** Each provider, with the variables of its key and of its URL. */
export const PROVIDERS = [
  ['gemini', 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
  ['gemini', 'GOOGLE_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
  ['anthropic', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
  ['openai', 'OPENAI_API_KEY', 'OPENAI_BASE_URL'],
  ['openrouter', 'OPENROUTER_API_KEY', 'OPENROUTER_BASE_URL'],
  ['mistral', 'MISTRAL_API_KEY', 'MISTRAL_BASE_URL'],
  ['nvidia', 'NVIDIA_API_KEY', 'NVIDIA_BASE_URL'],
  ['ollama-cloud', 'OLLAMA_API_KEY', 'OLLAMA_CLOUD_BASE_URL'],
];
