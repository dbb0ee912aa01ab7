import type { Call } from '../risk/call.js';
import { isOn } from '../risk/rule.js';
import { type Arguments, readFlags } from '../syntax/flags.js';
import { hostOf } from './address.js';
import { type Choices, type Finder, type Found, flagValue, type Trait } from './finder.js';
import type { Kubeconfig } from './kubeconfig.js';
import { type Situation, UNKNOWN } from './situation.js';

const SYNTAX = {
  values: `-n --namespace --context --kube-context --kubeconfig --cluster -s --server --kube-apiserver --user --token --as
    --as-group --request-timeout --field-selector --cache-dir -v -o --output -l --selector -c --container`,
  switches: '-A --all-namespaces --all --current',
};
const STAYS_HERE =
  /^(?:config|completion|kustomize|plugin|options|help|repo|search|template|lint|package|pull|show|dependency|dep|env|registry|push|verify)(?: |$)/;
const LOOKS =
  /^(?:get|describe|logs|top|explain|events|diff|wait|version|cluster-info|api-\w+|list|ls|status|history|hist|whoami|port-forward|check|trace|tree|export|stats|auth (?:can-i|whoami)|rollout (?:status|history))(?: |$)/;
const LOOKS_INSIDE = /^(?:ls|cat|head|tail|grep|ps|df|du|free|uptime|env|printenv|id|whoami)$/;

/** For a command that makes a cluster's new context the current one. */
export const NEW_CONTEXT = { context: UNKNOWN, namespace: undefined };

export const kubernetes: Finder = {
  on: 'kubectl|helm|flux|k9s|kubectx|kubens',

  async find(call, here, chosen) {
    const args = argumentsOf(call);
    const isOffline = isOn('kubectx|kubens, helm create', call) || args.has('--client');
    // In `kubectl -f config apply`, the first operand is no verb.
    const staysHere = args.operands.length === 0 || (call.sureOperands > 0 && STAYS_HERE.test(verbsOf(args)));
    if (isOffline || (call.program !== 'k9s' && staysHere)) return [];
    const ofHelm = (name: string): string | undefined =>
      call.program === 'helm' ? here.plainVariable(name) : undefined;
    const given = {
      context: flagValue(args, '--context --kube-context') ?? ofHelm('HELM_KUBECONTEXT'),
      kubeconfig: flagValue(args, '--kubeconfig'),
      cluster: flagValue(args, '--cluster'),
      server: flagValue(args, '-s --server --kube-apiserver'),
      namespace: flagValue(args, '-n --namespace') ?? ofHelm('HELM_NAMESPACE'),
      isEverywhere: args.has('-A --all-namespaces'),
    };
    return [await clusterOf(given, here, chosen)];
  },

  onlyLooks(call, inner) {
    if (inner.length > 0) return inner.every(({ program = '' }) => LOOKS_INSIDE.test(program));
    const args = argumentsOf(call);
    const isDry = args.flags.some(
      ({ name, value }) => name === '--dry-run' && !/^(?:none|false)$/.test(value?.text ?? ''),
    );
    return isDry || call.program === 'k9s' || LOOKS.test(verbsOf(args));
  },

  chooses(call) {
    const args = argumentsOf(call);
    const [first, verb, name, value] = args.operands.map(({ text }) => (text === '-' ? UNKNOWN : text));
    if (call.program === 'kubectx') return first ? { context: first, namespace: undefined } : {};
    if (call.program === 'kubens') return first ? { namespace: first } : {};
    if (first !== 'config') return {};
    if (verb === 'use-context' || verb === 'use') return { context: name, namespace: undefined };
    if (verb === 'set' && name === 'current-context') return { context: value, namespace: undefined };
    return verb === 'set-context' && args.has('--current') ? { namespace: flagValue(args, '--namespace') } : {};
  },
};

/** What a call itself says of its cluster. The rest comes from the kubeconfig. */
interface Given {
  context?: string;
  kubeconfig?: string;
  cluster?: string;
  server?: string;
  namespace?: string;
  isEverywhere?: boolean;
  /** A deployer's. Its files name their own namespaces, so the context's is not shown. */
  traits?: Trait[];
}

export async function clusterOf(given: Given, here: Situation, chosen: Choices): Promise<Found> {
  const paths = given.kubeconfig ?? here.variable('KUBECONFIG') ?? '~/.kube/config';
  const files = await Promise.all(paths.split(':').map((path) => loadKubeconfig(path, here)));
  // Of several files, the first to say a thing stands.
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const current = files.map((file) => textOf(file['current-context'])).find(Boolean);
  const isListed = (wanted: string): boolean => contexts.some((entry) => textOf(entry?.name) === wanted);
  // A switch to a context that does not exist fails, and leaves the old one.
  const switched = [chosen.context].find((to) => to && (to.includes(UNKNOWN) || !current || isListed(to)));
  const name = given.context ?? switched ?? (paths.includes(UNKNOWN) ? UNKNOWN : current);
  const context = contexts.find((entry) => textOf(entry?.name) === name)?.context;
  const cluster = given.cluster ?? textOf(context?.cluster);
  const listed = files.flatMap((file) => file.clusters ?? []).find((entry) => textOf(entry?.name) === cluster);
  const usual = chosen.namespace ?? textOf(context?.namespace) ?? (context && 'default');
  const namespace = given.namespace ?? (given.traits ? undefined : usual);
  return {
    kind: 'kubernetes',
    title: 'Kubernetes context',
    name,
    traits: [
      ['cluster', given.cluster],
      ['server', hostOf(given.server)],
      given.isEverywhere ? ['all', 'namespaces'] : ['namespace', namespace],
      ...(given.traits ?? []),
    ],
    hints: [
      ['cluster', cluster],
      ['server', hostOf(textOf(listed?.cluster?.server))],
      ['file', paths.includes(':') ? undefined : paths.replace(/^.*\//, '')],
      ['namespace', given.namespace ?? usual],
    ],
  };
}

function argumentsOf({ words }: Call): Arguments {
  return readFlags(words, SYNTAX);
}

function verbsOf({ operands }: Arguments): string {
  return operands.map(({ text }) => text).join(' ');
}

async function loadKubeconfig(path: string, here: Situation): Promise<Kubeconfig> {
  const text = path && here.read(path);
  return text ? (await import('./kubeconfig.js')).parseKubeconfig(text) : {};
}

function textOf(value: unknown): string | undefined {
  return ((typeof value === 'string' || typeof value === 'number') && String(value)) || undefined;
}
