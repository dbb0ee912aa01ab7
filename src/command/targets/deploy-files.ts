// The Kubernetes contexts that a deployer's own file names. `undefined` among them is the kubeconfig's current one.
import { parseAllDocuments } from 'yaml';
import { UNKNOWN } from './situation.js';

interface Aimed {
  kubeContext?: unknown;
}

interface Helmfile {
  helmDefaults?: Aimed;
  environments?: Record<string, Aimed | undefined>;
  releases?: Aimed[];
}

interface Skaffold {
  deploy?: Aimed;
  profiles?: { name?: string; deploy?: Aimed; activation?: unknown }[];
}

type Contexts = (string | undefined)[];

/** YAML takes no NUL, so this stands for what a template computes. */
const COMPUTED = '\ue000';

/** A release's own counts first, then its environment's. The flag replaces only the default. */
export function helmfileContexts(text: string, environment: string, flag: string | undefined): Contexts {
  const plain = text
    .replace(/\{\{-? *\.Environment\.Name *-?\}\}/g, () => environment.replaceAll(UNKNOWN, COMPUTED))
    .replace(/^[ \t]*\{\{.*\}\}[ \t]*$/gm, '')
    .replace(/\{\{.*?\}\}/g, COMPUTED);
  return contextsIn<Helmfile>(plain, (parts) => {
    const last = (pick: (part: Helmfile) => Aimed | undefined): unknown =>
      parts.map((part) => pick(part)?.kubeContext).findLast(Boolean);
    const usual = last((part) => part.environments?.[environment]) ?? flag ?? last((part) => part.helmDefaults);
    const own = parts.flatMap(({ releases }) => releases ?? []).map(({ kubeContext }) => kubeContext ?? usual);
    return own.length > 0 ? own : [usual];
  });
}

/** A profile that can turn itself on may count too. */
export function skaffoldContexts(text: string, named: string[]): Contexts {
  return contextsIn<Skaffold>(text, (parts) =>
    parts.flatMap(({ deploy, profiles = [] }) => {
      const chosen = named.map((wanted) => profiles.find(({ name }) => name === wanted)?.deploy?.kubeContext);
      const sure = chosen.findLast(Boolean);
      const possible = profiles.flatMap((profile) => (profile.activation && profile.deploy?.kubeContext) || []);
      return sure ? [sure] : [deploy?.kubeContext, ...possible];
    }),
  );
}

function contextsIn<Part>(text: string, find: (parts: Part[]) => unknown[]): Contexts {
  try {
    const documents = parseAllDocuments(text, { merge: true, logLevel: 'silent' });
    // Both arms of a template's `if` show as one key twice.
    if (documents.some(({ errors }) => errors.length > 0)) return [UNKNOWN];
    const found = find(documents.map((document) => document.toJS() ?? {}));
    return [...new Set(found.map((name) => (name ? String(name).replaceAll(COMPUTED, UNKNOWN) : undefined)))];
  } catch {
    return [UNKNOWN];
  }
}
