// Small pieces that several views share.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../privacy/control-characters.js';
import { Icon, IconButton, type IconName } from './icon.js';
import { Watched } from './watched.js';

/** On a narrow screen, the sidebar is a drawer. */
export const isDrawerOpen = new Watched(false);

export function Header({
  title,
  detail,
  children,
}: {
  title: string;
  detail?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <header class="header">
      <IconButton name="menu" label="Menu" class="menu-button" onClick={() => isDrawerOpen.set(true)} />
      <div class="heading">
        <h1>{title}</h1>
        {detail && <p>{detail}</p>}
      </div>
      {children}
    </header>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Fault({ text }: { text: string | undefined }): JSX.Element | null {
  if (!text) return null;
  return (
    <p class="note error" role="alert">
      <Icon name="warning" />
      <span>
        <Ticked text={text} />
      </span>
    </p>
  );
}

/** panemate's own sentences put commands between backticks. Nothing else in them is markup. */
export function Ticked({ text }: { text: string }): JSX.Element {
  const parts = printable(text).split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

/** Its contents are made only once it has been opened. */
export function Fold(props: {
  summary: ComponentChildren;
  class?: string;
  isOpen?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details
      class={`fold ${props.class ?? ''}`}
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <Icon name="chevron" />
        {props.summary}
      </summary>
      {isOpen && props.children}
    </details>
  );
}

export function CopyButton({ text }: { text: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(setCopied, 1500, false);
  }
  return (
    <IconButton name={isCopied ? 'check' : 'copy'} label={isCopied ? 'Copied' : 'Copy'} class="copy" onClick={copy} />
  );
}

export function SearchField({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput(value: string): void;
}): JSX.Element {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        data-first-focus
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

interface SegmentsProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; title?: string }[];
  onChange(value: Value): void;
}

export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>): JSX.Element {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} title={option.title}>
          <input
            type="radio"
            name={label}
            value={option.value}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </fieldset>
  );
}
