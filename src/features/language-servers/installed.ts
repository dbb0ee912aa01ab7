import { type Language, languageOf } from '../../lsp/languages.js';
import { type Launch, launchFor, type Project } from '../../lsp/launch.js';
import { sourcesUnder } from '../../lsp/mentions.js';

const MAX_FOLDERS = 500;

/** The languages near the top of a project, and the servers that they would get. It runs nothing. */
export async function serversOf(project: Project): Promise<{ languages: Set<Language>; launches: Launch[] }> {
  const languages = new Set<Language>();
  const launches = new Map<string, Launch>();
  let folders = 0;
  for await (const paths of sourcesUnder(project.root, new AbortController().signal)) {
    for (const [language, path] of new Map(paths.map((path) => [languageOf(path), path]))) {
      if (!language) continue;
      languages.add(language);
      const launch = launchFor(path, project);
      if (launch) launches.set(launch.file, launch);
    }
    if (++folders === MAX_FOLDERS) break;
  }
  return { languages, launches: [...launches.values()] };
}
