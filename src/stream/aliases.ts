const words = (list: string): string[] => list.trim().split(/\s+/);

/** Names that models learnt from other agents. Case, `_` and `-` do not matter, and nothing matches by nearness. */
export const TOOL_ALIASES: Record<string, string[]> = {
  run_command: words(`
    bash sh zsh shell terminal cmd command run exec execute container.exec local_shell run_cmd run_bash run_shell
    run_bash_command run_shell_command run_terminal_cmd run_terminal_command run_in_terminal bash_command shell_command
    terminal_command shell_exec exec_command execute_command execute_bash execute_shell execute_shell_command`),
  read_file: words('read cat view open_file view_file cat_file file_read get_file read_text_file get_file_contents'),
  edit_file: words('edit str_replace replace_in_file file_edit'),
  write_file: words('write create_file save_file write_to_file file_write'),
  list_files: words('ls list_dir list_directory list_folder'),
  search_files: words('grep grep_search search_file_content search_in_files'),
  web_read: words('fetch web_fetch fetch_url read_url open_url browser.open'),
  browser_open: words('browser_navigate navigate goto browse open_page open_browser'),
  browser_read: words('browser_snapshot read_page'),
  browser_click: words('click click_element click_button'),
  browser_type: words('browser_fill browser_select fill type_text'),
  browser_screenshot: words('screenshot take_screenshot browser_take_screenshot'),
  remember: words('save_memory add_memory'),
  recall: words('search_memory'),
  web_search: words('search search_web internet_search google_search brave_search duckduckgo_search browser.search'),
  above_my_paygrade: words('escalate ask_expert'),
};

/** What models put before a tool's name. */
export const NAMESPACE = /^(?:(?:functions?|tools?|default_api|api|call)[.:/])+/i;

/** What sticks to the end of a name: a method, or the next word of a header whose tokens were stripped. */
export const NAME_TAIL = /(?:\.call|json|commentary|analysis){1,3}$/;

export const ARGUMENT_ALIASES: Record<string, string[]> = {
  command: words('cmd commands command_line shell_command bash_command script code'),
  reason: words('explanation description justification why'),
  path: words('file file_path filename absolute_path relative_path target_file directory dir folder'),
  start_line: words('start line_start from_line first_line'),
  end_line: words('end line_end to_line last_line'),
  old_text: words('old old_string old_str'),
  new_text: words('new new_string new_str'),
  content: words('contents text file_text file_content'),
  pattern: words('regex query search_term'),
  element: words('target selector ref id label name field button link control text'),
  text: words('value option'),
  submit: words('enter press_enter'),
  url: words('link uri href'),
  query: words('q search search_query search_term keywords question'),
  question: words('query prompt problem'),
};

/** An argument that a tool lacks is dropped, except these: without them the call would do something else. */
export const WEIGHTY_ARGUMENTS = words(`
  args argv arguments flags options cwd dir directory workdir working_dir working_directory env stdin host user sudo
  append replace_all dry_run`);

/** Arguments that a shell will read, and those that are only sentences. */
export const COMMAND_KEYS = ['command', ...aliasesOf(ARGUMENT_ALIASES, 'command')];
export const SENTENCE_KEYS = ['query', 'question', 'reason'];

/** The keys of a call written as JSON. */
export const ENVELOPE = {
  names: words('name tool tool_name toolName function function_name functionName action recipient_name'),
  arguments: words('arguments parameters args params input tool_input toolInput action_input tool_args kwargs'),
  /** These hold a call, or a list of them. */
  wrappers: words(
    'tool_calls toolCalls tool_call toolCall function_call functionCall function tool_use tool_uses calls tool action',
  ),
  /** These say nothing about what to do. */
  remarks: words('type id call_id tool_call_id index strict role content thought thoughts reasoning explanation'),
};

/** The spelling under which names are compared. Some models escape `_` as markdown does. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/\\_|[\s_.-]/g, '');
}

export function aliasesOf(table: Record<string, string[]>, name: string): string[] {
  return (Object.hasOwn(table, name) && table[name]) || [];
}
