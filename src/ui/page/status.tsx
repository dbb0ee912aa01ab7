import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MODES, type Mode } from '../../core/approval.js';
import type { Status } from '../../core/events.js';
import { grouped, sizeInWords } from '../../core/quantities.js';
import { get } from './api.js';
import { capitalised, oneLine } from './format.js';
import { Icon } from './icon.js';
import type { Live } from './live.js';
import { Segments } from './parts.js';
import { QuestionDialog } from './question.js';

const MEANINGS: Record<Mode, string> = {
  confirm: 'Every command asks',
  auto: 'Commands that only read run at once, and the rest ask',
  plan: 'Commands that only read ask, and the rest are refused',
};

export function ModeAndModel({ live }: { live: Live }): JSX.Element {
  const { mode = 'confirm', model } = live.detail?.status ?? {};
  const [names, setNames] = useState<string[]>();
  const choose = async (): Promise<void> =>
    setNames(await get<string[]>(`${live.path}/completions?line=/model+`).catch(() => []));
  const options = [
    ...(names ?? []).map((name) => ({ value: `model ${name}`, label: name === model ? `${name} (in use)` : name })),
    { value: 'models', label: 'List every provider…' },
  ];
  function onReply(value?: string): void {
    const [command, ...words] = value?.split(' ') ?? [];
    setNames(undefined);
    if (command) void live.runCommand(command, words.join(' '));
  }
  const modes = MODES.map((value) => ({ value, label: capitalised(value), title: MEANINGS[value] }));
  return (
    <>
      <Segments label="Mode" value={mode} options={modes} onChange={(mode) => live.act('mode', { mode })} />
      <button type="button" class="button quiet model" title="Choose a model" onClick={choose}>
        <span>{model ? oneLine(model) : 'Model'}</span>
        <Icon name="chevron" />
      </button>
      {names && <QuestionDialog question={{ prompt: 'Choose a model', options }} onReply={onReply} />}
    </>
  );
}

export function StatusLine({ status }: { status: Status | undefined }): JSX.Element {
  const { sendsTo = [], context, tokensPerSecond: speed, memory, watching } = status ?? {};
  const measures = [
    watching && 'watching',
    speed && `${speed.toFixed(speed < 10 ? 1 : 0)} tok/s`,
    memory && `${sizeInWords(memory.bytes)} ${memory.gpuShare ? `${Math.round(memory.gpuShare * 100)}% GPU` : 'CPU'}`,
  ];
  return (
    <p class="status">
      {sendsTo.length > 0 ? (
        <span class="sends">
          <Icon name="out" />
          Sends to {oneLine(sendsTo.join(', '))}
        </span>
      ) : (
        <span class="optional">
          <kbd>/</kbd> commands <kbd>@</kbd> files <kbd>Esc</kbd> stops
        </span>
      )}
      <span class="measures optional">{measures.filter(Boolean).join(' · ')}</span>
      {context && (
        <span title={`About ${grouped(context.used)} of ${grouped(context.window)} tokens`}>
          <progress aria-hidden="true" value={context.used} max={context.window} />
          {Math.round((100 * context.used) / context.window)}% of the context
        </span>
      )}
    </p>
  );
}
