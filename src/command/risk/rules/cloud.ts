import { changes, endangers, type Rule, reads } from '../rule.js';

const CLOUDS =
  'aws|gcloud|az|gsutil|bq|doctl|hcloud|linode-cli|openstack|oci|heroku|fly|flyctl|vercel|netlify|wrangler|firebase|supabase';
const DELETES =
  /^((batch-)?delete|terminate|destroy|purge|deregister)(-[a-z-]+)?$|^schedule-key-deletion$|^[a-z]+:(destroy|delete|reset)$/;

export const CLOUD_RULES: Rule[] = [
  reads('terraform fmt', 'checks formatting', ['terraform fmt -check', 'terraform fmt'], {
    when: ({ args }) => args.flags.some(({ name, value }) => name === '-check' && !value),
  }),
  reads('aws configure list-profiles, gcloud config list', 'reads local cloud settings', [
    'aws configure list-profiles',
    'aws configure',
  ]),

  changes(`${CLOUDS}|rclone|s3cmd`, 'uses a cloud account over the network', ['aws s3 ls', 'aws --version'], {
    when: ({ operands }) => !/^config(ure)? list/.test(operands.join(' ')),
  }),
  changes(
    'terraform init|plan|apply|import|refresh|validate, pulumi|cdk|ansible|ansible-playbook|packer|vagrant',
    'runs infrastructure code',
    ['terraform plan', 'terraform version'],
  ),

  endangers(
    CLOUDS,
    'deletes cloud resources',
    ['aws ec2 terminate-instances --instance-ids i-1', 'aws ec2 describe-instances'],
    { operand: DELETES, unless: '--dry-run --help' },
  ),
  endangers(
    'aws s3 rb, gsutil|s3cmd rb, bq rm, rclone purge|delete|sync|cleanup, doctl * * rm, vercel rm|remove, supabase db reset',
    'deletes cloud storage',
    ['aws s3 rb s3://a', 'aws s3 mb s3://a'],
    { unless: '--dry-run' },
  ),
  endangers(
    'aws s3 rm|sync, gcloud storage rm|rsync, gsutil|s3cmd|mc rm|del',
    'deletes many objects from cloud storage',
    ['gsutil -m rm -r gs://a', 'aws s3 rm s3://a/b.txt'],
    {
      when: ({ args, operands }) =>
        operands.some((text) => /^r?sync$/.test(text))
          ? args.has('--delete --delete-unmatched-destination-objects')
          : args.has('-r -R --recursive') || operands.some((text) => text.includes('*')),
      unless: '--dryrun',
    },
  ),
  endangers(
    'gsutil rsync',
    'deletes many objects from cloud storage',
    ['gsutil rsync -d a gs://a', 'gsutil rsync a gs://a'],
    { flags: '-d' },
  ),
  endangers(
    'aws s3|s3api',
    'makes stored data public',
    ['aws s3 cp a s3://a --acl public-read', 'aws s3 cp a s3://a'],
    { when: ({ words }) => words.some(({ text }) => /^(--acl=)?public-read/.test(text)) },
  ),
  endangers(
    'terraform|pulumi|cdk|vagrant destroy, terraform run-all destroy, pulumi down, serverless|sls remove, sam delete, virsh undefine|vol-delete',
    'destroys infrastructure',
    ['terraform destroy', 'terraform plan -destroy'],
  ),
  endangers(
    'terraform apply',
    'changes or destroys infrastructure with no review',
    ['terraform apply -auto-approve', 'terraform apply'],
    { flags: '-auto-approve -destroy' },
  ),
  endangers(
    'terraform state rm|push, terraform workspace delete, terraform force-unlock, pulumi stack rm',
    'loses track of infrastructure',
    ['terraform state rm a.b', 'terraform state list'],
  ),
];
