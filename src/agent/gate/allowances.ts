import { homeFolder } from '../../config/paths.js';
import type { Place } from '../../core/shell.js';
import { type Allowance, changeAllowed, loadAllowed } from '../../store/allowed-commands.js';
import { isWithin } from '../../system/paths.js';
import { projectRoot, repositoryOf } from '../../system/project.js';
import type { TurnScope } from '../scope.js';

type Keeper = Pick<TurnScope, 'permissions' | 'stateFolder' | 'environment'>;

/** An allowance, and the project that it is kept for. Without one, it lasts for the conversation. */
export interface Grant extends Allowance {
  project?: string;
}

/** The project that a command can be allowed for. The home folder is none. */
export function projectAt({ cwd, remote }: Place, { stateFolder, environment }: Keeper): string | undefined {
  return stateFolder && environment && cwd && !remote ? projectRoot(cwd, homeFolder(environment)) : undefined;
}

/** In another project, `make install` or `./run.sh` is a command that the user has not seen. */
export function exactGrant(text: string, place: Place, keeper: Keeper): Grant {
  return { text, isExact: true, folder: projectAt(place, keeper) ?? place.cwd };
}

export function coversLine({ text, folder }: Grant, command: string, place: Place, keeper: Keeper): boolean {
  if (text !== command) return false;
  if (folder === undefined) return true;
  const here = exactGrant(command, place, keeper).folder ?? '';
  const isProject = projectAt({ ...place, cwd: folder }, keeper) !== undefined;
  return here === folder || (isProject && isWithin(here, folder) && repositoryOf(here) !== here);
}

/** Read anew each time, so that what another panemate takes back holds here too. */
export function grantsAt(place: Place, keeper: Keeper): Grant[] {
  const project = projectAt(place, keeper);
  const kept = project && keeper.stateFolder ? loadAllowed(keeper.stateFolder, project) : [];
  return [...keeper.permissions.commands, ...kept.map((allowance) => ({ ...allowance, project }))];
}

export async function setGrant({ project, ...allowance }: Grant, isGiven: boolean, keeper: Keeper): Promise<void> {
  const { permissions, stateFolder } = keeper;
  const change = (allowed: Allowance[]): Allowance[] => [
    ...allowed.filter(
      ({ text, isExact, folder }) =>
        text !== allowance.text || isExact !== allowance.isExact || folder !== allowance.folder,
    ),
    ...(isGiven ? [allowance] : []),
  ];
  if (project && stateFolder) await changeAllowed(stateFolder, project, change);
  else permissions.commands = change(permissions.commands);
}
