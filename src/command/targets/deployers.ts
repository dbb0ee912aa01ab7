import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { isOn } from '../risk/rule.js';
import { readFlags } from '../syntax/flags.js';
import { type Finder, flagValue, type Trait } from './finder.js';
import { clusterOf } from './kubernetes.js';
import { type Situation, UNKNOWN } from './situation.js';

const HELMFILE = {
  values: '-e --environment -f --file -n --namespace -l --selector --kube-context --kubeconfig --log-level',
};
const SKAFFOLD = { values: '-p --profile -f --filename -n --namespace -m --module --kube-context --kubeconfig -v' };
const PULUMI = { values: '-s --stack -C --cwd --color -v' };

export const helmfile: Finder = {
  on: 'helmfile',
  async find({ words }, here, chosen) {
    const args = readFlags(words, HELMFILE);
    if (!/^(?:apply|sync|destroy|delete|charts|test|diff|status)$/.test(args.operands[0]?.text ?? '')) return [];
    const environment = flagValue(args, '-e --environment') ?? here.plainVariable('HELMFILE_ENVIRONMENT');
    const file = flagValue(args, '-f --file') ?? here.plainVariable('HELMFILE_FILE_PATH');
    const text = file ? here.read(file) : here.read('helmfile.yaml') || here.read('helmfile.yaml.gotmpl');
    const given = flagValue(args, '--kube-context') ?? here.plainVariable('HELMFILE_KUBE_CONTEXT');
    const contexts = text.includes('kubeContext')
      ? (await import('./deploy-files.js')).helmfileContexts(text, environment ?? 'default', given)
      : [given];
    const [kubeconfig, namespace] = [flagValue(args, '--kubeconfig'), flagValue(args, '-n --namespace')];
    const traits: Trait[] = [['environment', environment]];
    return Promise.all(contexts.map((context) => clusterOf({ context, kubeconfig, namespace, traits }, here, chosen)));
  },
  onlyLooks: ({ words }) => /^(?:diff|status)$/.test(readFlags(words, HELMFILE).operands[0]?.text ?? ''),
};

export const skaffold: Finder = {
  on: 'skaffold',
  async find({ words }, here, chosen) {
    const args = readFlags(words, SKAFFOLD);
    if (!/^(?:run|dev|debug|deploy|apply|delete|verify|exec)$/.test(args.operands[0]?.text ?? '')) return [];
    const setting = (flags: string, name: string): string | undefined =>
      flagValue(args, flags) ?? here.plainVariable(`SKAFFOLD_${name}`);
    const named = args.valuesOf('-p --profile').map(({ text }) => text);
    const profiles = named.join(',') || here.plainVariable('SKAFFOLD_PROFILE');
    const text = here.read(setting('-f --filename', 'FILENAME') ?? 'skaffold.yaml');
    const given = setting('--kube-context', 'KUBE_CONTEXT');
    const contexts =
      !given && text.includes('kubeContext')
        ? (await import('./deploy-files.js')).skaffoldContexts(text, profiles?.split(',') ?? [])
        : [given];
    const [kubeconfig, namespace] = [setting('--kubeconfig', 'KUBECONFIG'), setting('-n --namespace', 'NAMESPACE')];
    const traits: Trait[] = [['profile', profiles]];
    return Promise.all(contexts.map((context) => clusterOf({ context, kubeconfig, namespace, traits }, here, chosen)));
  },
  onlyLooks: ({ args }) => args.flags.some(({ name, value }) => name === '--dry-run' && value?.text !== 'false'),
};

export const pulumi: Finder = {
  on: 'pulumi',
  find({ words }, here, chosen) {
    const args = readFlags(words, PULUMI);
    const [verb = '', action = '', stack] = args.operands.map(({ text }) => text);
    const hitsStack = /^(?:up|update|preview|pre|destroy|down|dn|refresh|import|cancel|watch|state|logs)$/.test(verb);
    if (!hitsStack && !(verb === 'stack' && /^(?:rm|import|rename)$/.test(action))) return [];
    const name =
      (action === 'rm' ? stack : undefined) ??
      flagValue(args, '-s --stack') ??
      here.variable('PULUMI_STACK') ??
      chosen.stack ??
      selectedStack(here.resolve(flagValue(args, '-C --cwd') ?? '.'), here);
    return [{ kind: 'pulumi', title: 'Pulumi stack', name }];
  },
  onlyLooks({ words }) {
    const args = readFlags(words, PULUMI);
    return args.has('--preview-only') || /^(?:preview|pre|logs)$/.test(args.operands[0]?.text ?? '');
  },
  chooses(call) {
    const args = readFlags(call.words, PULUMI);
    if (!isOn('pulumi stack select|init', call) || args.has('--no-select')) return {};
    return { stack: args.operands[2]?.text ?? flagValue(args, '-s --stack') ?? UNKNOWN };
  },
};

/** Pulumi keeps the choice outside the project, in a file that is named after the project file's path. */
function selectedStack(folder: string, here: Situation): string | undefined {
  if (folder.includes(UNKNOWN)) return UNKNOWN;
  const path = ['yaml', 'yml'].map((end) => posix.join(folder, `Pulumi.${end}`)).find((file) => here.read(file));
  if (!path) return folder === '/' ? undefined : selectedStack(posix.dirname(folder), here);
  const project = /^name: *["']?([\w.-]+)/m.exec(here.read(path))?.[1];
  const home = here.plainVariable('PULUMI_HOME') ?? '~/.pulumi';
  const saved = [path, realpathSync(path)]
    .map((file) =>
      here.read(`${home}/workspaces/${project}-${createHash('sha1').update(file).digest('hex')}-workspace.json`),
    )
    .find(Boolean);
  // With none that we can find, Pulumi may still know one, or asks.
  return /"stack": *"([^"]+)"/.exec(saved ?? '')?.[1] ?? UNKNOWN;
}
