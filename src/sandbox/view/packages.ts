import { isWithin } from '../../system/paths.js';

const SYSTEM =
  /^\/((usr\/(local\/)?)?(s?bin|lib\w*|include|share)|etc\/(alternatives|ssl\/certs)|nix\/store|var\/lib\/(dpkg|apt|rpm)|home\/linuxbrew|opt\/homebrew)$/;
const ANYWHERE =
  /\/(node_modules|(site|dist)-packages|__pycache__|lib\/python[\d.]+|\.(pyenv|rbenv|nvm|volta|rustup|sdkman|asdf)|\.cargo\/(registry|git))$/;
const IN_HOME = /^\/(\.(npm|bun)|\.m2\/repository|go\/pkg|\.local\/share\/(mise|fnm|uv\/python|pnpm))$/;

/** A folder of installed software. It holds no credential of the user's, and is too large to search for any. */
export function holdsPackages(folder: string, home: string): boolean {
  return (
    SYSTEM.test(folder) || ANYWHERE.test(folder) || (isWithin(folder, home) && IN_HOME.test(folder.slice(home.length)))
  );
}

/** Only the system's installer writes there. */
export const isSystems = (folder: string): boolean => SYSTEM.test(folder);

/** As many files as packages have, but git writes to them, so a copy must take them along. */
export const holdsHistory = (folder: string): boolean => /\/\.git\/(.+\/)?(objects|refs|logs|lfs)$/.test(folder);
