import { isatty } from 'node:tty';
import type { ShellFacts } from '../../core/shell.js';
import { PlainPrinter } from '../../ui/one-shot/plain-printer.js';
import { type ThemeName, themeFor } from '../../ui/text/theme.js';

export function printerFor({ environment }: ShellFacts, theme: ThemeName): PlainPrinter {
  const look = {
    theme: themeFor(environment, isatty(2), theme),
    home: environment.HOME,
    isPlain: environment.TERM === 'dumb',
  };
  return new PlainPrinter(process.stdout, process.stderr, look);
}
