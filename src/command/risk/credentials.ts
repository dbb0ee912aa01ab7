/** Folders in which nearly every file is a credential. */
const FOLDERS = `.ssh .gnupg .aws .azure .kube .docker .password-store .config/gcloud .config/gh .config/op .config/sops
  .local/share/keyrings Library/Keychains etc/ssl/private etc/wireguard etc/NetworkManager/system-connections
  run/secrets .secrets`.split(/\s+/);

/** Files by the end of their path. */
const FILES = `.env .envrc .netrc _netrc .pgpass .my.cnf .mylogin.cnf .npmrc .pypirc .git-credentials .htpasswd .s3cfg
  .boto .vault-token .terraformrc .dockercfg .authinfo .msmtprc .secrets .gem/credentials .cargo/credentials
  .cargo/credentials.toml .config/git/credentials .config/hub .config/rclone/rclone.conf .config/doctl/config.yaml
  .config/containers/auth.json .composer/auth.json .codex/auth.json .m2/settings.xml huggingface/token
  .terraform.d/credentials.tfrc.json etc/shadow etc/shadow- etc/gshadow etc/gshadow- etc/master.passwd
  etc/mysql/debian.cnf etc/kubernetes/admin.conf etc/rancher/k3s/k3s.yaml id_rsa id_dsa id_ecdsa id_ed25519 kubeconfig
  credentials.json .credentials.json secrets.json secrets.yml secrets.yaml secrets.toml wp-config.php logins.json
  key4.db cookies.sqlite wallet.dat`.split(/\s+/);

const NAMES = [
  /^\.env[._-].+|.\.env$/,
  /^id_(rsa|dsa|ecdsa|ed25519)[\w.-]*$/,
  /^ssh_host_\w+_key$/,
  /.\.(pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|keytab|tfvars|tfvars\.json|tfstate|tfstate\.backup|keychain-db)$/,
  /^(service[-_]?account|client_secret).*\.json$/,
  /^login data$/,
];

const PUBLIC_NAMES = [
  /\.(pub|crt|example|sample|template|dist|defaults|md)$/,
  /^(example|sample|template)\.env$/,
  /^(known_hosts(\.old)?|authorized_keys2?)$/,
  /(^|[._-])(cert|certificates?|chain|fullchain|cacert|ca|bundle|pub|public|pubkey|csr)\.(pem|key)$/,
];
const PUBLIC_PATHS =
  /\/(\.ssh\/config|\.aws\/config|\.docker\/daemon\.json|\.gnupg\/[\w-]+\.conf|etc\/ssl\/certs\/.*)$/;

/** A packed copy is read as easily as the file. */
const PACKED = /(?:\.gz)+$/;

/** Paths that a glob is tried against, to tell whether it aims at credentials. */
export const CREDENTIAL_SAMPLES = [...FOLDERS, ...FILES, '.env.local'];

/** Whether a file, or a whole folder, holds keys, tokens or passwords, going by its path alone. */
export function isCredentialPath(absolutePath: string): boolean {
  // The usual file system of macOS ignores case.
  const path = absolutePath.toLowerCase().replace(/\/+$/, '').replace(PACKED, '');
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (PUBLIC_PATHS.test(path) || PUBLIC_NAMES.some((pattern) => pattern.test(name))) return false;
  return (
    FOLDERS.some((folder) => `${path}/`.includes(`/${folder.toLowerCase()}/`)) ||
    FILES.some((file) => path.endsWith(`/${file}`)) ||
    NAMES.some((pattern) => pattern.test(name)) ||
    /^\/proc\/.+\/environ$/.test(path)
  );
}

const HISTORIES = [
  /\/(\.\w+[_-]history|fish_history|\.[zR]?history|\.histfile)([.-](bak|old|save|\d[\w.-]*)|~)?$/,
  /\/(\.viminfo|\.lesshst|\.dbshell|main\.shada|\.?atuin\/(data\/)?history\.db[\w-]*)$/,
  /\/\.(bash|zsh)_sessions\/.|\/\.(cache|config|local\/(state|share))\/(bash|zsh)\/history$/,
];

/** A quick first look, for searching many files: outside a folder of credentials, no other name is a private file's. */
export const MAYBE_PRIVATE_NAME = new RegExp(
  [
    `^(${FILES.map((file) => file.replace(/.*\//, '').replaceAll('.', '\\.')).join('|')})$`,
    ...NAMES.map(({ source }) => source),
    '^\\.|hist|shada|session|^config$|\\.gz$',
  ].join('|'),
  'i',
);

/** What the user has typed at a shell, REPL or editor. */
export function isHistoryPath(path: string): boolean {
  return HISTORIES.some((pattern) => pattern.test(path.replace(PACKED, '')));
}

/** Whether a variable or setting of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  if (/_(FILE|PATH|DIR|SOCK|COUNT|LIMIT|LENGTH|NAME|TTL|TYPE|TOKENS)$|TOKENIZER|PUBLIC|^(OLD)?PWD$|^key$/.test(name))
    return false;
  return /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|(API|ACCESS|AUTH|PRIVATE)KEY|(^|[_.])(KEY|PASS|PWD|PAT|DSN|AUTH)(_|$)|(DATABASE|DB|REDIS|MONGO\w*|POSTGRES\w*|WEBHOOK)_UR[LI]/i.test(
    name,
  );
}
