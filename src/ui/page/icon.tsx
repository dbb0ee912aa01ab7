import type { JSX } from 'preact';

const CIRCLE = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2';

const PATHS = {
  plus: 'M8 3v10M3 8h10',
  menu: 'M2.5 4.5h11M2.5 8h11M2.5 11.5h11',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3.5 8.5l3 3 6-7',
  dash: 'M4 8h8',
  chevron: 'M6 4l4 4-4 4',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  out: 'M4.5 11.5l7-7M6 4.5h5.5V10',
  stop: 'M4.5 4.5h7v7h-7z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  clock: `${CIRCLE}M8 5v3l2 1.5`,
  info: `${CIRCLE}M8 7.5V11M8 5.2v.1`,
  target: `${CIRCLE}M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4`,
  theme: `${CIRCLE}v12M8 5h3M8 8h4M8 11h3`,
  warning: 'M8 2.5l6 10.5H2zM8 6.5v3M8 11.2v.1',
  shield: 'M8 2l5 2v4c0 3-2 5-5 6-3-1-5-3-5-6V4zM6 8l1.5 1.5L10 6.5',
  undo: 'M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7',
  redo: 'M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9',
  file: 'M4 2h5l3 3v9H4zM9 2v3h3',
  folder: 'M2 4h4l1.5 1.5H14V13H2z',
  clip: 'M12.5 7.5L8 12a2.8 2.8 0 0 1-4-4l5-5a1.8 1.8 0 0 1 2.6 2.6L7 10.2a.8.8 0 0 1-1.2-1.2L10 4.8',
  copy: 'M6 6h7v7H6zM10 3H3v7',
  flask: 'M6 2h4M6.5 2v4.5L3 13.5h10l-3.5-7V2M4.8 10h6.4',
  leave: 'M6.5 3H3v10h3.5M10.5 5l3 3-3 3M13.5 8h-7',
  terminal: 'M3 4.5L6.5 8 3 11.5M8.5 12H13',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: {
  name: IconName;
  label: string;
  class?: string;
  onClick(event: MouseEvent): void;
}): JSX.Element {
  return (
    <button
      type="button"
      class={`icon-button ${props.class ?? ''}`}
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.name} />
    </button>
  );
}
