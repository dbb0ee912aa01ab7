/**
 * The markup of one family of models. A call is `openers… name joiners… arguments closers…`, or JSON in place of the
 * name and arguments. The reader accepts any family's word in each slot, since small models mix them.
 */
export interface CallFormat {
  /** What follows one of these is meant as a call. */
  openers?: string[];
  /** Openers that an id and `>` follow. */
  idOpeners?: string[];
  /** Also ordinary text, so they count only directly before something that proves to be a call. */
  hints?: string[];
  /** Hints that start a line or a sentence, and may stand apart from the call. */
  labels?: string[];
  /** Skipped between an opener and the name. */
  fillers?: string[];
  joiners?: string[];
  /** Joiners that an id follows. */
  idJoiners?: string[];
  /** Joiners after which the rest of the line may be the one argument. */
  lineJoiners?: string[];
  closers?: string[];
  /** After a call, these start a result that the model made up. */
  results?: string[];
  /** Never shown. Each also ends thinking. */
  tokens?: string[];
}

export const FORMATS: Record<string, CallFormat> = {
  hermes: {
    openers: ['<tool_call>', '<tool_calls>', '<toolcall>', '<tool_use>', '<tool_call name=', '<tool_call >'],
    idOpeners: ['<tool_call id=', '<tool_use id='],
    labels: ['<tools>', '<tool>', '<response>', '<json>'],
    fillers: ['<name>', '<tool_name>'],
    joiners: ['</name>', '</tool_name>', '<arguments>', '<parameters>'],
    closers: [
      ...['</tool_call>', '</tool_calls>', '</toolcall>', '</tool_use>', '</tools>', '</tool>', '</response>'],
      ...['</tool_call >', '</json>', '</arguments>', '</parameters>'],
    ],
    results: ['<tool_response>', '<tool_result>'],
    tokens: ['<|im_end|>', '<|im_start|>assistant', '<|endoftext|>'],
  },
  qwenXml: {
    openers: ['<function=', '<function = ', '<function name='],
    fillers: ['function='],
    joiners: ['>'],
    closers: ['</function>'],
  },
  qwenAgent: { openers: ['✿FUNCTION✿:'], joiners: ['✿ARGS✿:'], results: ['✿RESULT✿'] },
  glm: {
    // Some write the tag of a role where that of a call belongs.
    labels: ['<user>', '<assistant>', '<system>', '<call>', '<action>'],
    closers: ['</user>', '</assistant>', '</system>', '</call>', '</action>'],
    results: ['<|observation|>'],
    tokens: ['<|user|>', '<|assistant|>'],
  },
  invoke: {
    openers: ['<function_calls>', '<invoke name=', '<*:function_calls>', '<*:invoke name=', '<*:tool_call>'],
    closers: ['</invoke>', '</function_calls>', '</*:function_calls>', '</*:invoke>', '</*:tool_call>'],
  },
  mistral: {
    openers: ['[TOOL_CALLS]', '[TOOL_CALL]', '[TOOL_REQUEST]'],
    joiners: ['[ARGS]'],
    idJoiners: ['[CALL_ID]'],
    closers: ['[/TOOL_CALLS]', '[/TOOL_CALL]', '[END_TOOL_REQUEST]', '</s>'],
    results: ['[TOOL_RESULTS]'],
  },
  llama: {
    openers: ['<|python_tag|>', '<|python_start|>'],
    labels: ['<function>'],
    closers: ['<|python_end|>', '<function>', '></function>'],
    tokens: ['<|eom_id|>', '<|eot_id|>', '<|eom|>', '<|eot|>', '<|start_header_id|>assistant<|end_header_id|>'],
  },
  pythonic: { hints: ['print(', 'default_api.', 'functions.'] },
  gemma: {
    openers: ['<start_function_call>', '<|tool_call>', '<tool_code>'],
    hints: ['call:'],
    closers: ['<end_function_call>', '<tool_call|>', '</tool_code>'],
    results: ['<|tool_response>', '<start_function_response>', '```tool_output'],
    tokens: ['<end_of_turn>', '<turn|>'],
  },
  harmony: {
    openers: [
      ...['<|channel|>commentary to=', '<|channel|>analysis to=', '<|start|>assistant to='],
      ...['assistantcommentary to=', 'commentary to=functions.'],
    ],
    hints: ['to=', 'to=functions.', 'commentary to=', 'assistant to=', 'analysis to='],
    joiners: ['<|channel|>', 'commentary', 'analysis', '<|constrain|>', 'json', 'code', '<|message|>'],
    closers: ['<|call|>'],
    results: ['<|start|>functions.'],
    tokens: [
      ...['<|start|>assistant', '<|start|>', '<|channel|>final', '<|channel|>commentary', '<|channel|>'],
      ...['<|message|>', '<|end|>', '<|return|>', '<|constrain|>json '],
      ...['to=user<|message|>', '<|start|>assistant to=user<|message|>'],
    ],
  },
  deepseek: {
    openers: ['<｜tool▁calls▁begin｜>', '<｜tool▁call▁begin｜>', '<｜DSML｜function_calls>', '<｜DSML｜invoke name='],
    hints: ['function<｜tool▁sep｜>'],
    joiners: ['<｜tool▁sep｜>'],
    closers: ['<｜tool▁call▁end｜>', '<｜tool▁calls▁end｜>', '</｜DSML｜invoke>', '</｜DSML｜function_calls>'],
    results: ['<｜tool▁outputs▁begin｜>'],
    tokens: ['<｜end▁of▁sentence｜>'],
  },
  granite: {
    openers: ['<|tool_call|>', '<function_call>', '<functioncall>'],
    closers: ['</function_call>', '</functioncall>'],
    tokens: ['<|end_of_text|>'],
  },
  phi: {
    openers: ['<|tool_calls|>'],
    hints: ['functools', 'functools '],
    closers: ['<|/tool_call|>', '<|/tool_calls|>'],
  },
  lfm: { openers: ['<|tool_call_start|>'], closers: ['<|tool_call_end|>'], results: ['<|tool_response_start|>'] },
  kimi: {
    openers: ['<|tool_calls_section_begin|>', '<|tool_call_begin|>'],
    joiners: ['<|tool_call_argument_begin|>'],
    idJoiners: [':'],
    closers: ['<|tool_calls_section_end|>'],
  },
  commandR: {
    openers: ['<|START_ACTION|>'],
    closers: ['<|END_ACTION|>'],
    results: ['<|START_TOOL_RESULT|>'],
    tokens: [
      ...['<|START_TEXT|>', '<|END_TEXT|>', '<|START_RESPONSE|>', '<|END_RESPONSE|>'],
      ...['<|START_OF_TURN_TOKEN|>', '<|CHATBOT_TOKEN|>', '<|END_OF_TURN_TOKEN|>'],
    ],
  },
  react: {
    labels: ['Action:', '**Action:**', '**Action**:', 'Tool:'],
    joiners: ['Arguments:', 'Parameters:', 'Input:'],
    lineJoiners: ['Action Input:', 'Action_Input:', '**Action Input:**', '**Action Input**:'],
    results: ['Observation:', '**Observation:**'],
  },
};

/** Lines that end an argument written as plain text. */
export const REACT_STEPS = ['Thought:', 'Final Answer:'];

/** An argument as tags: `start KEY keyEnd valueStart VALUE end`. */
export interface ArgumentTag {
  start: string;
  keyEnd: string;
  valueStart?: string;
  end: string;
}

export const KEY_THEN_VALUE: ArgumentTag = {
  start: '<arg_key>',
  keyEnd: '</arg_key>',
  valueStart: '<arg_value>',
  end: '</arg_value>',
};

export const ARGUMENT_TAGS: ArgumentTag[] = [
  { start: '<parameter=', keyEnd: '>', end: '</parameter>' },
  { start: '<parameter = ', keyEnd: '>', end: '</parameter>' },
  { start: '<parameter name=', keyEnd: '>', end: '</parameter>' },
  { start: '<*:parameter name=', keyEnd: '>', end: '</*:parameter>' },
  { start: '<param name=', keyEnd: '>', end: '</param>' },
  { start: '<｜DSML｜parameter name=', keyEnd: '>', end: '</｜DSML｜parameter>' },
  KEY_THEN_VALUE,
];

export interface Quoting {
  open: string;
  close: string;
  /** Backslashes mean nothing inside. */
  raw?: boolean;
  /** The text around it was escaped as a whole, so its own escapes are doubled. */
  escaped?: boolean;
  /** A command may hold this quote for another purpose, so no stray one is forgiven. */
  exact?: boolean;
}

export const QUOTINGS: Quoting[] = [
  ...['"', "'", '"""', "'''"].flatMap((quote) => [
    { open: quote, close: quote },
    { open: `r${quote}`, close: quote, raw: true },
  ]),
  { open: '`', close: '`', exact: true },
  { open: '\\"', close: '\\"', exact: true, escaped: true },
  { open: '“', close: '”' },
  { open: '‘', close: '’' },
  { open: '<escape>', close: '<escape>', raw: true },
  { open: '<|"|>', close: '<|"|>', raw: true },
];

export const THINKING = {
  openers: [
    '<think>',
    '<thinking>',
    '<thought>',
    '<reasoning>',
    '[THINK]',
    '<|channel>thought',
    '<|channel|>analysis<|message|>',
    '<|START_THINKING|>',
    'to=self<|message|>',
    '<|start|>assistant to=self<|message|>',
  ],
  closers: ['</think>', '</thinking>', '</thought>', '</reasoning>', '[/THINK]', '<channel|>', '<|END_THINKING|>'],
};

/** Labels of code fences that always hold a call, and of those that may. Any other fence is prose. */
export const CALL_FENCES = new Set(['tool_code', 'tool_call', 'tool_calls', 'tool_use', 'tool', 'function_call']);
export const DATA_FENCES = new Set(['', 'json', 'jsonc', 'json5', 'jsonl']);
/** After prose this is an example of markup, so it may hold a call only when it opens the reply. */
export const OPENING_FENCE = 'xml';
