import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../core/shell.js';
import { isExecutable } from './programs.js';

/** A system's own comes before those that can be added to any. */
const INSTALLS = {
  apt: 'sudo apt install ',
  dnf: 'sudo dnf install ',
  yum: 'sudo yum install ',
  pacman: 'sudo pacman -S ',
  zypper: 'sudo zypper install ',
  apk: 'sudo apk add ',
  emerge: 'sudo emerge ',
  'xbps-install': 'sudo xbps-install ',
  brew: 'brew install ',
  port: 'sudo port install ',
  nix: 'nix-env -iA nixpkgs.',
};

export type Manager = keyof typeof INSTALLS;

/** A package's usual `name`, and what the managers that differ call it. */
export type Package = { name: string } & Partial<Record<Manager, string>>;

export function packageManager({ PATH = '' }: Environment, platform: string = process.platform): Manager | undefined {
  const all = Object.keys(INSTALLS) as Manager[];
  const folders = PATH.split(delimiter).filter(isAbsolute);
  // On macOS, `apt` is a tool of Java's.
  const managers = platform === 'darwin' ? all.slice(all.indexOf('brew')) : all;
  return managers.find((name) => folders.some((folder) => isExecutable(join(folder, name))));
}

/** One sentence: "Install it with `sudo apt install pandoc`." */
export function howToInstall(
  packages: readonly Package[],
  environment: Environment,
  platform: string = process.platform,
): string {
  const manager = packageManager(environment, platform) ?? (platform === 'darwin' ? 'brew' : undefined);
  const names = packages.map((each) => (manager && (each[manager] ?? (manager === 'yum' && each.dnf))) || each.name);
  const isOne = names.length === 1;
  if (!manager) return `Install the package${isOne ? '' : 's'} ${names.join(', ')}.`;
  const list = names.join(manager === 'nix' ? ' nixpkgs.' : ' ');
  const command = `${INSTALLS[manager]}${list}`;
  return `Install ${isOne ? 'it' : 'them'} with \`${process.getuid?.() === 0 ? command.replace(/^sudo /, '') : command}\`.`;
}
