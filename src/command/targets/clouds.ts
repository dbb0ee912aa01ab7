import { posix } from 'node:path';
import { repositoryOf } from '../../system/project.js';
import type { Call } from '../risk/call.js';
import { isOn } from '../risk/rule.js';
import { readFlags } from '../syntax/flags.js';
import { hostOf } from './address.js';
import { type Finder, type Found, flagValue, iniSection, type Trait } from './finder.js';
import { NEW_CONTEXT } from './kubernetes.js';
import { sqlOnlyLooks } from './queries.js';
import { type Situation, UNKNOWN } from './situation.js';

const AWS_LOOKS =
  /^(?:describe|list|get|batch-get|head|search|lookup|filter|validate|simulate|estimate)(?:-|$)|^(?:ls|scan|query|tail|wait|presign|update-kubeconfig|start-query|logs|diff|synth)$/;
/** Under `aws-vault exec` these are judged by themselves, with its profile. */
const NAMES_AWS = /^(?:aws|eksctl|cdk|sam|terraform|tofu|terragrunt)$/;
const GOOGLE_LOOKS = /^(?:list|describe|get|print|search)(?:-|$)|^(?:ls|cat|du|stat|show|head|read|tail|log)$/;
const GOOGLE_CHANGES = /^(?:create|delete|update|deploy|set|add|remove|start|stop|reset|rm|cp|mv|ssh|execute)(?:-|$)/;
/** What stands between a service and its verb, as in `gcloud sql instances patch`. */
const GOOGLE_GROUP = /^[a-z-]+s$|^(?:docker|project-info)$/;
const GOOGLE_SYNTAX = { values: '--project --project_id --configuration --account --format --zone --region --filter' };

export const aws: Finder = {
  on: 'aws|eksctl|cdk|sam, aws-vault exec',
  find(call, here) {
    if (isOn('aws configure|help|$, aws sso login|logout, sam build|init|local|validate, cdk init', call)) return [];
    const flags = call.program === 'eksctl' ? '-p --profile' : '--profile';
    const args = readFlags(call.words, { values: `${flags} --region --endpoint-url --bucket --exclude --include` });
    const profile = call.program === 'aws-vault' ? call.operands[1] : flagValue(args, flags);
    const found = awsAccount(here, profile, flagValue(args, '--region'));
    const endpoint = flagValue(args, '--endpoint-url') ?? here.plainVariable('AWS_ENDPOINT_URL');
    const named = args.valuesOf('--bucket').map(({ text }) => text);
    const buckets = call.program === 'aws' && /^s3(?:api)?$/.test(args.operands[0]?.text ?? '');
    const stored = buckets ? bucketsOf(args.operands.slice(1), 's3://', named) : [];
    return [{ ...found, traits: [...(found.traits ?? []), ['endpoint', hostOf(endpoint)], ...stored] }];
  },
  onlyLooks({ program, operands, args, sureOperands }, inner) {
    const [service, verb = ''] = operands;
    if (args.has('--dry-run --dryrun') || operands.slice(0, sureOperands).at(-1) === 'help') return true;
    if (program === 'aws-vault') return inner.every(({ program = '' }) => NAMES_AWS.test(program));
    if (program !== 'aws') return AWS_LOOKS.test(service ?? '');
    return AWS_LOOKS.test(verb) || (service === 's3' && isDownload(operands.slice(1), 's3://'));
  },
  chooses: (call) => (isOn('aws eks update-kubeconfig, eksctl utils write-kubeconfig', call) ? NEW_CONTEXT : {}),
};

function awsAccount(here: Situation, given?: string, givenRegion?: string): Found {
  const named = given ?? here.variable('AWS_PROFILE') ?? here.variable('AWS_DEFAULT_PROFILE');
  const profile = named ?? 'default';
  const config = here.read(here.plainVariable('AWS_CONFIG_FILE') ?? '~/.aws/config');
  const section = { ...(named ? {} : iniSection(config, 'default')), ...iniSection(config, `profile ${profile}`) };
  const region = givenRegion ?? here.plainVariable('AWS_REGION') ?? here.plainVariable('AWS_DEFAULT_REGION');
  // Exported keys outrank every profile but one that a flag names.
  if (!given && here.plainVariable('AWS_ACCESS_KEY_ID')) {
    const vault = here.plainVariable('AWS_VAULT');
    if (vault) return awsAccount(here, vault, givenRegion);
    const [title, name] = ['AWS keys', 'from the environment'];
    return { kind: 'aws', title, name, traits: [['region', region]], hints: [['profile', named]] };
  }
  return {
    kind: 'aws',
    title: 'AWS profile',
    name: here.folder === undefined ? named : profile,
    traits: [['region', region ?? section.region]],
    hints: [
      ['account', section.sso_account_id ?? section.role_arn?.split(':')[4]],
      ['role', section.sso_role_name ?? section.role_arn?.split('/').at(-1)],
    ],
  };
}

export const gcloud: Finder = {
  on: 'gcloud|gsutil|bq',
  find(call, here, chosen) {
    if (isOn('gcloud config|auth|components|help|info|init|topic|version|$', call)) return [];
    const args = readFlags(call.words, GOOGLE_SYNTAX);
    const folder = here.plainVariable('CLOUDSDK_CONFIG') ?? '~/.config/gcloud';
    const configuration =
      flagValue(args, '--configuration') ??
      here.plainVariable('CLOUDSDK_ACTIVE_CONFIG_NAME') ??
      chosen.configuration ??
      (here.read(`${folder}/active_config`).trim() || 'default');
    const given = flagValue(args, '--project --project_id') ?? here.variable('CLOUDSDK_CORE_PROJECT') ?? chosen.project;
    const saved = configuration.includes(UNKNOWN)
      ? UNKNOWN
      : iniSection(here.read(`${folder}/configurations/config_${configuration}`), 'core').project;
    const isStorage = call.program === 'gsutil' || isOn('gcloud storage', call);
    const traits = isStorage ? bucketsOf(args.operands.slice(call.program === 'gsutil' ? 0 : 1), 'gs://') : [];
    const hints: Found['hints'] = given ? [] : [['configuration', configuration]];
    return [{ kind: 'gcloud', title: 'Google Cloud project', name: given ?? saved, traits, hints }];
  },
  onlyLooks(call) {
    const operands = fromGoogleVerb(call);
    const [verb = '', query] = operands;
    if (call.program === 'bq' && verb === 'query')
      return query !== undefined && !call.args.has('--destination_table') && sqlOnlyLooks(query);
    return GOOGLE_LOOKS.test(verb) || isDownload(operands, 'gs://');
  },
  chooses(call) {
    const [, , key, value] = call.operands;
    if (call.operands.includes('get-credentials')) return NEW_CONTEXT;
    if (isOn('gcloud config set project|core/project', call)) return { project: value };
    return isOn('gcloud config configurations', call) && key === 'activate'
      ? { configuration: value, project: undefined }
      : {};
  },
};

/** The verb and what follows it. A later operand is a name, even if it is `search-db`. */
function fromGoogleVerb({ program, words }: Call): string[] {
  const operands = readFlags(words, GOOGLE_SYNTAX).operands.map(({ text }) => text);
  if (program !== 'gcloud')
    return operands.slice(/^(?:acl|iam|cors|lifecycle|versioning)$/.test(operands[0] ?? '') ? 1 : 0);
  const rest = operands.slice(/^(?:alpha|beta)$/.test(operands[0] ?? '') ? 2 : 1);
  const verbAt = rest.findIndex(
    (text) => GOOGLE_LOOKS.test(text) || GOOGLE_CHANGES.test(text) || !GOOGLE_GROUP.test(text),
  );
  return verbAt < 0 ? [] : rest.slice(verbAt);
}

export const azure: Finder = {
  on: 'az',
  find(call, here, chosen) {
    if (isOn('az account|login|logout|config|configure|extension|version|upgrade|find|$', call)) return [];
    const given = flagValue(call.args, '--subscription') ?? chosen.subscription;
    const profile = here.read(`${here.plainVariable('AZURE_CONFIG_DIR') ?? '~/.azure'}/azureProfile.json`);
    const found = subscriptionsIn(profile).find(({ id, name, isDefault }) =>
      given ? [id, name].includes(given) : isDefault,
    );
    const group = flagValue(readFlags(call.words, { values: '-g --resource-group' }), '-g --resource-group');
    const [title, name] = ['Azure subscription', found?.name ?? given];
    return [{ kind: 'azure', title, name, traits: [['resource group', group]], hints: [['id', found?.id]] }];
  },
  onlyLooks({ words }) {
    const flagAt = words.findIndex(({ text }) => text.startsWith('-'));
    const verb = (flagAt < 0 ? words : words.slice(0, flagAt)).at(-1)?.text ?? '';
    return /^(?:list|show|get|check|download)(?:-|$)|^(?:exists|wait|tail|query|what-if|validate)$/.test(verb);
  },
  chooses(call) {
    if (isOn('az aks get-credentials', call)) return NEW_CONTEXT;
    const flags = '-s --subscription -n --name';
    return isOn('az account set', call)
      ? { subscription: flagValue(readFlags(call.words, { values: flags }), flags) }
      : {};
  },
};

function subscriptionsIn(json: string): { id: string; name: string; isDefault: boolean }[] {
  try {
    const listed: Record<string, unknown>[] = JSON.parse(json).subscriptions;
    return listed.map(({ id, name, isDefault }) => ({ id: `${id}`, name: `${name}`, isDefault: isDefault === true }));
  } catch {
    return [];
  }
}

export const terraform: Finder = {
  on: 'terraform',
  find(call, here, chosen) {
    if (isOn('terraform fmt|validate|version|get|providers|login|logout|workspace|$', call)) {
      if (!isOn('terraform workspace delete', call)) return [];
      return [{ kind: 'terraform', title: 'Terraform workspace', name: call.operands.at(-1) }];
    }
    const moves = '-chdir -working-dir -terragrunt-working-dir';
    const args = readFlags(call.words, { singleDash: true, values: `${moves} -var-file -var` });
    const folder = flagValue(args, moves) ?? '.';
    const data = posix.resolve(here.resolve(folder), here.plainVariable('TF_DATA_DIR') ?? '.terraform');
    const saved = data.includes(UNKNOWN) ? UNKNOWN : here.read(`${data}/environment`).trim() || 'default';
    const name = here.variable('TF_WORKSPACE') ?? chosen.workspace ?? (here.folder === undefined ? undefined : saved);
    const files = args.valuesOf('-var-file').map(({ text }): [string, string] => ['variables', text]);
    const traits: Found['traits'] = [['in', ownPart(here.resolve(folder), here.folder !== undefined)], ...files];
    const stage = args.valuesOf('-var').find(({ text }) => /^(?:env|environment|stage)=/.test(text));
    const [verb, plan] = args.operands.map(({ text }) => text);
    const hints: Found['hints'] = [
      ['variable', stage?.text],
      ['plan', verb === 'apply' && !args.has('-target -replace') ? plan : undefined],
    ];
    const found: Found = { kind: 'terraform', title: 'Terraform workspace', name, traits, hints };
    return here.plainVariable('AWS_PROFILE') || here.plainVariable('AWS_VAULT') ? [found, awsAccount(here)] : [found];
  },
  onlyLooks: (call: Call) =>
    isOn(
      'terraform plan|show|output|graph|console, terraform state list|show|pull, terraform run|run-all plan',
      call,
    ) ||
    (isOn('terraform init', call) && !call.args.has('-migrate-state -force-copy')),
  chooses: (call) => (isOn('terraform workspace select|new', call) ? { workspace: call.operands.at(-1) } : {}),
};

/** Many teams keep a folder for each environment. What stands above the project says nothing of that. */
function ownPart(folder: string, isHere: boolean): string {
  const root = isHere && !folder.includes(UNKNOWN) && repositoryOf(folder);
  return root
    ? posix.relative(root, folder) || posix.basename(root)
    : folder.split('/').filter(Boolean).slice(-2).join('/');
}

/** A copy from one bucket to another changes only the second. */
function bucketsOf([verb, ...rest]: readonly { text: string }[], scheme: string, named: string[] = []): Trait[] {
  const all = rest.flatMap(({ text }) =>
    text.startsWith(scheme) ? (text.slice(scheme.length).split('/')[0] ?? '') : [],
  );
  const hit = /^(?:cp|r?sync)$/.test(verb?.text ?? '') ? all.slice(-1) : all;
  return [...new Set([...named, ...hit])].map((bucket) => ['bucket', bucket]);
}

function isDownload([verb, from, to, ...more]: string[], scheme: string): boolean {
  const isCopy = /^(?:cp|r?sync)$/.test(verb ?? '') && Boolean(from?.startsWith(scheme));
  return isCopy && to !== undefined && ![to, ...more].some((text) => text.startsWith(scheme) || text.includes(UNKNOWN));
}
