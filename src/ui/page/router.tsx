import type { ComponentChildren, JSX } from 'preact';
import { Watched } from './watched.js';

export const path = new Watched(location.pathname);
addEventListener('popstate', () => path.set(location.pathname));

export function go(to: string, { replace = false } = {}): void {
  if (to !== location.pathname) history[replace ? 'replaceState' : 'pushState'](null, '', to);
  path.set(to);
}

interface LinkProps {
  to: string;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

export function Link({ to, isCurrent = to === path.value, ...rest }: LinkProps): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return <a href={to} aria-current={isCurrent ? 'page' : undefined} onClick={follow} {...rest} />;
}
