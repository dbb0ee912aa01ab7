import { homeFolder } from '../../config/paths.js';
import type { Readiness } from '../../core/readiness.js';
import type { Environment } from '../../core/shell.js';
import { LANGUAGES } from '../../lsp/languages.js';
import { launchIn } from '../../lsp/launch.js';
import { isTrusted } from '../../lsp/trust.js';
import { realPath } from '../../system/names.js';
import { projectRoot } from '../../system/project.js';
import { serversOf } from './installed.js';

/** Of this project's languages, or of all where it has none. It only looks at files. */
export async function lookAtLanguageServers(environment: Environment): Promise<Readiness> {
  const cwd = realPath('.');
  const root = cwd && projectRoot(cwd, homeFolder(environment));
  const own = root ? await serversOf({ root, environment }).catch(() => undefined) : undefined;
  const isProject = root && own?.languages.size;
  const languages = isProject ? [...own.languages] : LANGUAGES;
  const anywhere = { root: homeFolder(environment), environment };
  const launches = isProject ? own.launches : languages.flatMap((language) => launchIn([], language, anywhere) ?? []);
  const missing = languages.filter((language) => !launches.some((launch) => launch.language === language));
  const needsTrust = isProject && launches.length > 0 && !isTrusted(root, environment);
  const parts = [
    ...new Set(launches.map(({ language, kind }) => `${kind.program} for ${language.name}`)),
    ...(missing.length > 0 ? [`none for ${missing.map(({ name }) => name).join(' or ')}`] : []),
  ];
  const cures = [
    ...missing.map(({ name, install }) => `For ${name}, run \`${install}\`.`),
    ...(needsTrust ? ['To use them here, type /trust in the pane.'] : []),
  ];
  return {
    detail: parts.join(', ') + (needsTrust ? '; this project is not trusted' : ''),
    cure: cures.join(' ') || undefined,
  };
}
