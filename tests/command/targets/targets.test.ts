import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { converse } from '../../support/conversation.js';
import { scratchFolder } from '../../support/home.js';
import { missing } from '../../support/programs.js';
import { proposes, says } from '../../support/scripted-ollama.js';
import { attached } from '../../terminal/pane/attached.js';
import { factsOf } from '../risk/facts.js';

const kubeconfig = (current) => `apiVersion: v1
clusters:
- cluster: {server: "https://127.0.0.1:1"}
  name: c1
- cluster: {server: "https://127.0.0.1:2"}
  name: eks-prd-7
contexts:
- context:
    cluster: c1
    namespace: shop
  name: staging
- name: prod-eu
  context: {cluster: c1}
- name: blue
  context: {cluster: eks-prd-7}
current-context: "${current}" # set by hand
`;
const FILES = {
  '.kube/config': kubeconfig('staging'),
  'windows.yaml': `\ufeff${kubeconfig('prod-eu').replaceAll('\n', '\r\n')}`,
  'only.json': '{"current-context": "blue"}',
  'broken.yaml': 'contexts: [\n\t: :',
  '.aws/config': '[default]\nregion = eu-west-1\n[profile ops]\nregion=us-east-2\nsso_account_id = 111122223333\n',
  '.config/gcloud/active_config': 'work\n',
  '.config/gcloud/configurations/config_work': '[core]\nproject = acme-dev\n',
  '.config/gcloud/configurations/config_other': '[core]\nproject = acme-prod\n',
  '.azure/azureProfile.json': `\ufeff{"subscriptions":[{"id":"1","name":"Dev","isDefault":true},{"id":"2","name":"Acme Production"}]}`,
  '.pg_service.conf': '[main]\nhost=db.prod.internal\ndbname=shop\npassword=hunter2\n',
  '.my.cnf': '[client]\nhost = "db7"\npassword = hunter2\n',
  'app/.git/HEAD': '',
  'app/infra/.terraform/environment': 'production',
  'app/.env': 'DATABASE_URL="postgres://me:hunter2@localhost/shop_dev"\n',
  'app/.env.production': 'DATABASE_URL=postgres://me:hunter2@db9/shop\n',
  'app/helmfile.yaml':
    'environments:\n  eu: {kubeContext: prod-eu}\n---\n{{ if true }}\nreleases:\n- name: {{ .Values.name }}\n{{ end }}\n',
  'app/computed.gotmpl': 'helmDefaults:\n  kubeContext: {{ requiredEnv "C" }}\n',
  'app/named.gotmpl': 'helmDefaults:\n  kubeContext: {{ .Environment.Name }}-eu\n',
  'app/two.yaml': 'releases:\n- {name: a, kubeContext: blue}\n- name: b\n',
  'app/skaffold.yaml': 'profiles:\n- name: ship\n  deploy: {kubeContext: prod-eu}\n',
  'app/Pulumi.yaml': 'name: shop\n',
  'app/live.sh': 'export PGHOST=pg-prod\n',
};
const LISTS = { production: ['1111222233*', 'db7'], not_production: ['*_prod_copy'] };

async function rate(command, environment = {}) {
  const home = scratchFolder(FILES);
  const digest = createHash('sha1').update(join(home, 'app/Pulumi.yaml')).digest('hex');
  mkdirSync(join(home, '.pulumi/workspaces'), { recursive: true });
  writeFileSync(join(home, `.pulumi/workspaces/shop-${digest}-workspace.json`), '{\n "stack": "acme/shop/prod"\n}');
  const facts = factsOf({
    cwd: join(home, 'app'),
    environment: { HOME: home, ...environment },
    aliases: { k: 'kubectl' },
  });
  const rating = await rateCommand(command, facts, { lists: LISTS });
  expect(JSON.stringify(rating.targets ?? [])).not.toMatch(/hunter|ter2/);
  return { risk: rating.risk, labels: rating.targets?.map(({ label }) => label).join(' + ') };
}

const STAGING = 'Kubernetes context staging, namespace shop';
const PROD = 'Kubernetes context prod-eu, namespace default';
const APPLY = 'kubectl apply -f a.yml';
const UPDATE = `-c 'update t set a = 1 where id = 2'`;
const URL = { DATABASE_URL: 'postgres://me:hunter2@db.prod.acme.test:5432/shop?sslmode=require' };

describe('a line is rated with what it will hit', () => {
  test.each([
    [APPLY, 'change', STAGING],
    ['k --context=prod-eu scale deploy a --replicas 0', 'danger', PROD],
    ['kubectl get pods --context prod-eu | grep a', 'change', PROD],
    [`${APPLY} --context prod-eu --dry-run=server`, 'change', PROD],
    [`${APPLY} --context prod-eu --dry-run=none`, 'danger', PROD],
    [`${APPLY} -nproduction`, 'danger', 'Kubernetes context staging, namespace production'],
    [`${APPLY} -n product-api`, 'change', 'Kubernetes context staging, namespace product-api'],
    [`${APPLY} -n non-prod`, 'change', 'Kubernetes context staging, namespace non-prod'],
    [`${APPLY} -n live-chat`, 'change', 'Kubernetes context staging, namespace live-chat'],
    [`${APPLY} -n shop-live`, 'danger', 'Kubernetes context staging, namespace shop-live'],
    [`${APPLY} -n prodshop`, 'danger', 'Kubernetes context staging, namespace prodshop'],
    [`${APPLY} -n shopproduction`, 'danger', 'Kubernetes context staging, namespace shopproduction'],
    [`${APPLY} -n reproduction`, 'change', 'Kubernetes context staging, namespace reproduction'],
    ['kubectl --context prod-eu -f config/app.yml apply', 'danger', PROD],
    ['kubectl --context prod-eu -f config apply', 'danger', PROD],
    ['kubectl --context prod-eu exec -it web -- cat /etc/hosts', 'change', PROD],
    ['kubectl --context prod-eu exec web -- env A=1 ./migrate', 'danger', PROD],
    [`kubectl config set current-context prod-eu && ${APPLY}`, 'danger', PROD],
    [
      `aws eks update-kubeconfig --name main && ${APPLY}`,
      'danger',
      'AWS profile default, region eu-west-1 + Kubernetes context ?',
    ],
    [
      `gcloud container clusters get-credentials main && ${APPLY}`,
      'danger',
      'Google Cloud project acme-dev + Kubernetes context ?',
    ],
    [`aws-vault exec dev -- ${APPLY} --context prod-eu`, 'danger', `${PROD} + AWS profile dev`],
    [`KUBECONFIG=~/windows.yaml ${APPLY}`, 'danger', PROD],
    [
      APPLY,
      'danger',
      'Kubernetes context blue, namespace default, cluster eks-prd-7',
      { KUBECONFIG: '../only.json:../.kube/config' },
    ],
    [`${APPLY} --kubeconfig ../broken.yaml`, 'danger', 'Kubernetes context ?'],
    [`${APPLY} --kubeconfig ../absent.yaml`, 'change', 'Kubernetes context (none is set)'],
    [`kubectl config use-context prod-eu && ${APPLY}`, 'danger', PROD],
    [`kubectl config use-context nowhere; ${APPLY}`, 'danger', PROD, { KUBECONFIG: '../windows.yaml' }],
    [`for c in staging prod-eu; do ${APPLY} --context $c; done`, 'danger', `${PROD} + ${STAGING}`],
    [`${APPLY} --context "$(cat c)"`, 'danger', 'Kubernetes context ?'],
    ['helm upgrade a ./chart --kube-context prod-eu', 'danger', PROD],
    ['kubectl config use-context prod-eu', 'change', undefined],
    ['helm template a ./chart', 'change', undefined],
    [`ssh web1 ${APPLY}`, 'change', 'Kubernetes context (not known there)', { KUBECONFIG: '../windows.yaml' }],
    [`ssh -p 22 me@prod-1 '${APPLY}'`, 'danger', 'Kubernetes context (not known there), on prod-1'],

    ['aws s3 cp a s3://b', 'change', 'AWS profile default, region eu-west-1, bucket b'],
    ['aws s3 cp a s3://b', 'danger', 'AWS profile prod, bucket b', { AWS_PROFILE: 'prod' }],
    ['aws s3 cp s3://b a', 'change', 'AWS profile prod, bucket b', { AWS_PROFILE: 'prod' }],
    ['aws --profile dev s3 cp a s3://b', 'change', 'AWS profile dev, bucket b', { AWS_PROFILE: 'prod' }],
    [
      'env -u AWS_PROFILE aws s3 mb s3://b',
      'change',
      'AWS profile default, region eu-west-1, bucket b',
      { AWS_PROFILE: 'prod' },
    ],
    ['(export AWS_PROFILE=dev); aws s3 mb s3://b', 'danger', 'AWS profile prod, bucket b', { AWS_PROFILE: 'prod' }],
    [
      'cd x && export AWS_PROFILE=dev && aws s3 mb s3://b',
      'change',
      'AWS profile dev, bucket b',
      { AWS_PROFILE: 'prod' },
    ],
    [
      '[ -f x ] && AWS_PROFILE=dev; aws s3 mb s3://b',
      'danger',
      'AWS profile prod, bucket b + AWS profile dev, bucket b',
      { AWS_PROFILE: 'prod' },
    ],
    [`AWS_PROFILE=prod sh -c 'aws s3 mb s3://b'`, 'danger', 'AWS profile prod, bucket b'],
    ['set -gx AWS_PROFILE prod; aws s3 mb s3://b', 'danger', 'AWS profile prod, bucket b'],
    ['aws ec2 stop-instances --profile ops', 'danger', 'AWS profile ops, region us-east-2, account 111122223333'],
    ['aws s3 mb s3://b', 'change', 'AWS keys from the environment, bucket b', { AWS_ACCESS_KEY_ID: 'hunter2' }],
    ['eval "$(sign-in)"; aws s3 mb s3://b', 'danger', 'AWS profile ?, bucket b'],
    ['aws --profile prod ssm put-parameter --name a --value help', 'danger', 'AWS profile prod'],
    ['eksctl scale nodegroup -p prod', 'danger', 'AWS profile prod'],
    ['aws-vault exec prod -- aws s3 ls', 'change', 'AWS profile prod'],
    ['aws-vault exec prod -- aws s3 mb s3://b', 'danger', 'AWS profile prod, bucket b'],
    ['aws-vault exec prod -- ./deploy', 'danger', 'AWS profile prod'],
    ['aws-vault exec prod -- terraform plan', 'change', 'AWS profile prod + Terraform workspace default, in app'],
    ['aws-vault exec prod -- terraform apply', 'danger', 'AWS profile prod + Terraform workspace default, in app'],
    ['gcloud sql instances patch search-db --project a-prod', 'danger', 'Google Cloud project a-prod'],
    ['gcloud builds submit --tag log --project a-prod', 'danger', 'Google Cloud project a-prod'],
    ['gcloud beta run services logs read a --project a-prod', 'change', 'Google Cloud project a-prod'],
    [`bq --project_id a-prod query 'select 1'`, 'change', 'Google Cloud project a-prod'],
    ['gcloud run deploy a', 'change', 'Google Cloud project acme-dev'],
    ['gcloud --configuration other run deploy a', 'danger', 'Google Cloud project acme-prod'],
    ['gcloud run services list --project acme-prod', 'change', 'Google Cloud project acme-prod'],
    ['gcloud config set project b-prod && gsutil cp a gs://b', 'danger', 'Google Cloud project b-prod, bucket b'],
    ['az vm start -g web -n a', 'change', 'Azure subscription Dev, resource group web'],
    ['az vm start -n a --subscription 2', 'danger', 'Azure subscription Acme Production'],
    ['az vm list --subscription 2', 'change', 'Azure subscription Acme Production'],

    ['helmfile apply', 'change', 'Kubernetes context staging'],
    ['helmfile -e production sync', 'danger', 'Kubernetes context staging, environment production'],
    ['helmfile -e eu --kube-context staging apply', 'danger', 'Kubernetes context prod-eu, environment eu'],
    ['helmfile -e eu diff', 'change', 'Kubernetes context prod-eu, environment eu'],
    ['helmfile -e eu template', 'change', undefined],
    ['helmfile -f computed.gotmpl apply', 'danger', 'Kubernetes context ?'],
    ['helmfile -f named.gotmpl -e qa apply', 'change', 'Kubernetes context qa-eu, environment qa'],
    ['helmfile -f two.yaml apply', 'danger', 'Kubernetes context blue, cluster eks-prd-7 + Kubernetes context staging'],
    ['skaffold run -n web', 'change', 'Kubernetes context staging, namespace web'],
    ['skaffold run -p ship', 'danger', 'Kubernetes context prod-eu, profile ship'],
    ['skaffold dev', 'danger', 'Kubernetes context prod-eu', { SKAFFOLD_KUBE_CONTEXT: 'prod-eu' }],
    ['skaffold build -p ship', 'change', undefined],
    ['pulumi up --yes', 'danger', 'Pulumi stack acme/shop/prod'],
    ['pulumi -C infra preview', 'change', 'Pulumi stack acme/shop/prod'],
    ['pulumi up -s dev', 'change', 'Pulumi stack dev'],
    ['pulumi stack select dev && pulumi up', 'change', 'Pulumi stack dev'],
    ['pulumi up', 'danger', 'Pulumi stack ?', { PULUMI_HOME: '/nowhere' }],
    ['pulumi stack ls', 'change', undefined],
    ['aws --profile dev s3 rm s3://shop-prod/a', 'danger', 'AWS profile dev, bucket shop-prod'],
    ['aws --profile dev s3 sync s3://shop-prod s3://qa', 'change', 'AWS profile dev, bucket qa'],
    ['aws --profile dev s3 mv s3://shop-prod/a s3://qa', 'danger', 'AWS profile dev, bucket shop-prod, bucket qa'],
    ['aws --profile dev s3 ls s3://shop-prod', 'change', 'AWS profile dev, bucket shop-prod'],
    ['aws --profile dev s3api put-object --bucket shop-prod', 'danger', 'AWS profile dev, bucket shop-prod'],
    ['gsutil -m cp a gs://shop-prod/a', 'danger', 'Google Cloud project acme-dev, bucket shop-prod'],

    ['terraform apply', 'change', 'Terraform workspace default, in app'],
    ['cd infra && terraform apply', 'danger', 'Terraform workspace production, in infra'],
    ['tofu -chdir=infra plan', 'change', 'Terraform workspace production, in infra'],
    ['TF_WORKSPACE=qa terraform -chdir=infra apply', 'change', 'Terraform workspace qa, in infra'],
    ['terraform workspace select prod && terraform apply', 'danger', 'Terraform workspace prod, in app'],
    ['terraform apply -var env=prod', 'danger', 'Terraform workspace default, in app, variable env=prod'],
    ['terraform apply prod.tfplan', 'danger', 'Terraform workspace default, in app, plan prod.tfplan'],
    ['terragrunt apply --working-dir envs/prod', 'danger', 'Terraform workspace default, in envs/prod'],
    ['cd live/dev && terragrunt apply', 'change', 'Terraform workspace default, in live/dev'],
    ['cd live/prod/test-runner && terragrunt apply', 'danger', 'Terraform workspace default, in live/prod/test-runner'],
    ['terraform apply -var-file prod.tfvars', 'danger', 'Terraform workspace default, in app, variables prod.tfvars'],

    [`psql "$DATABASE_URL" ${UPDATE}`, 'danger', 'PostgreSQL shop on db.prod.acme.test:5432', URL],
    [
      `psql $DATABASE_URL -Atc "select count(*) from t where a = 'delete'"`,
      'change',
      'PostgreSQL shop on db.prod.acme.test:5432',
      URL,
    ],
    [`psql -d shop_prod -c 'select purge()'`, 'danger', 'PostgreSQL shop_prod on localhost'],
    [`psql shop_prod -c 'with a as (delete from t where b) select 1'`, 'danger', 'PostgreSQL shop_prod on localhost'],
    [`psql shop_prod -c 'select "purge"()'`, 'danger', 'PostgreSQL shop_prod on localhost'],
    [
      `psql shop_prod -c "select 1; --it's\nupdate t set a = 'b' where c"`,
      'danger',
      'PostgreSQL shop_prod on localhost',
    ],
    [
      `psql shop_prod -c 'select left(a, 3), jsonb_pretty("B") from "T"'`,
      'change',
      'PostgreSQL shop_prod on localhost',
    ],
    ['psql -h me:hunter2@b c', 'change', 'PostgreSQL c on b'],
    [`mysql -h b -e 'use a_prod; insert into t values (1)'`, 'danger', 'MySQL b, database a_prod'],
    [`mysql -h b -e 'insert into a_prod.t values (1)'`, 'danger', 'MySQL b, database a_prod'],
    [`mysql -h b -e 'insert into t select * from a_prod.t'`, 'change', 'MySQL b'],
    ['mysql -h b --ssl --ssl-ca ca.pem shop', 'change', 'MySQL shop on b'],
    ['psql shop_prod < a.sql', 'danger', 'PostgreSQL shop_prod on localhost'],
    [`psql shop_prod -c '\\dt'`, 'change', 'PostgreSQL shop_prod on localhost'],
    ['psql shop_prod', 'change', 'PostgreSQL shop_prod on localhost'],
    [`psql shop_prod_copy ${UPDATE}`, 'change', 'PostgreSQL shop_prod_copy on localhost'],
    [`psql service=main ${UPDATE}`, 'danger', 'PostgreSQL shop on db.prod.internal, service main'],
    [`psql "password='a host=hunter2' host=b dbname=c"`, 'change', 'PostgreSQL c on b'],
    [`psql 'postgres://me:hun@ter2/#@b/c?password=hunter2'`, 'change', 'PostgreSQL c on b'],
    [`psql 'postgres://me:hunter2?a=b@c/d'`, 'change', 'PostgreSQL ?'],
    [`. ./live.sh && psql a ${UPDATE}`, 'danger', 'PostgreSQL a on pg-prod'],
    [`mysql -phunter2 shop -e 'insert into t values (1)'`, 'danger', 'MySQL shop on db7'],
    ['mysql -h b -p $DB_PASSWORD', 'change', 'MySQL ? on b', { DB_PASSWORD: 'hunter2' }],
    ['redis-cli -h cache-prod -a hunter2 get a', 'change', 'Redis cache-prod'],
    ['redis-cli -u redis://:hunter2@cache-prod/2 set a b', 'danger', 'Redis 2 on cache-prod'],
    [`mongosh mongodb+srv://a:hunter2@prod.b.test/c --eval 'db.a.insertOne({})'`, 'danger', 'MongoDB c on prod.b.test'],
    ['npx prisma migrate deploy', 'change', 'Database shop_dev on localhost, from .env'],
    ['bundle exec rails db:migrate', 'danger', 'Database shop on db.prod.acme.test:5432, from $DATABASE_URL', URL],
    ['pnpm prisma migrate deploy', 'danger', 'Database shop on db.prod.acme.test:5432, from $DATABASE_URL', URL],
    ['./manage.py migrate', 'danger', 'Database shop on db.prod.acme.test:5432, from $DATABASE_URL', URL],
    ['npx knex migrate:latest --env production', 'danger', 'Database shop on db9, from .env.production'],
    ['dotenv -e .env.production -- prisma migrate deploy', 'danger', 'Database shop on db9, from .env.production'],
    ['npm run migrate:prod', 'danger', 'Database shop_dev on localhost, from .env, environment prod'],
    ['sqlx migrate run --database-url postgres://me:hunter2@db7/a', 'danger', 'Database a on db7, from the line'],
    [
      'python -m venv v && . v/bin/activate && ./manage.py migrate',
      'change',
      'Database shop_dev on localhost, from .env',
    ],
    ['python -u manage.py migrate', 'danger', 'Database shop on db.prod.acme.test:5432, from $DATABASE_URL', URL],
    [`echo -e 'get a\\nset a b' | redis-cli -h cache-prod`, 'danger', 'Redis cache-prod'],
    ['touch prod.txt', 'change', undefined, URL],
  ])('%s', async (command, risk, labels, environment = {}) => {
    expect(await rate(command, environment)).toEqual({ risk, labels });
  });
});

describe('a change to production', () => {
  const files = {
    '.kube/config': kubeconfig('staging'),
    '.config/panemate/config.toml': 'commands.allow = ["kubectl *"]',
  };

  test('is covered by no pattern or flag, and takes the typed word', async () => {
    const { session, cards } = await converse([proposes(`${APPLY} --context prod-eu`)], {
      files,
      flags: { yes: true },
      answers: [
        (card) => {
          expect(session.answer(card.id, { choice: 'approve' })).toBe('refused');
          return 'decline';
        },
      ],
    });
    await session.send({ text: 'ship it' });
    const target = { kind: 'kubernetes', name: 'prod-eu', label: PROD, production: true, changes: true };
    expect(cards()).toMatchObject([{ risk: 'danger', targets: [target] }]);
  });

  test('is noticed when the context is switched under the card', async () => {
    const switchAndApprove = () => {
      writeFileSync(join(home, '.kube/config'), kubeconfig('prod-eu'));
      return 'approve';
    };
    const { session, cards, home, of } = await converse([proposes(APPLY), says('No.')], {
      files: { '.kube/config': kubeconfig('staging'), 'a.yml': '' },
      answers: [switchAndApprove, 'decline'],
    });
    await session.send({ text: 'ship it' });
    expect(cards().map(({ risk, targets }) => [risk, targets[0].name])).toEqual([
      ['change', 'staging'],
      ['danger', 'prod-eu'],
    ]);
    expect(of('waiting')).toEqual([]);
  });
});

// Only Linux tells what a process was started with.
test.skipIf(process.platform !== 'linux' || missing('tmux'))(
  "input at a client's prompt is rated by its server",
  async () => {
    const { shell, pane, reaches } = await attached('bash');
    pane.enter(`(PGHOST=db-prod PGPASSWORD=hunter2 PS1='shop=> ' exec -a psql bash --norc)`);
    await reaches({ kind: 'repl', program: 'psql', busy: undefined });
    const replies = [proposes('select count(*) from t;'), proposes('insert into t values (1);')];
    const { session, cards } = await converse(replies, { shell, answers: ['decline', 'decline'] });
    for (const text of ['how many?', 'one more']) await session.send({ text });
    const targets = [{ label: 'PostgreSQL db-prod, now in shop', production: true }];
    expect(cards()).toMatchObject([
      { risk: 'change', targets },
      { risk: 'danger', targets },
    ]);
  },
);
