import { namesIn } from '../syntax/flags.js';

const setOf = (names: string): Set<string> => new Set(namesIn(names));

/** Programs whose first operand is a subcommand. */
export const WITH_SUBCOMMANDS =
  setOf(`git hg svn gh glab apt apt-get apt-cache dnf yum zypper apk brew port snap flatpak
  npm pnpm yarn bun deno pip pip3 pipx uv poetry conda gem bundle composer cargo rustup go dotnet docker podman kubectl helm
  terraform vagrant systemctl adb heroku pyenv rbenv nodenv nvm asdf`);

/** Subcommands that have subcommands of their own. */
export const GROUPS = setOf(
  'stash remote bisect worktree submodule mod compose container image network volume system cache workspace',
);

/** The subcommands that programs share. Such a word is no slip, and one that is a slip from it is. */
export const USUAL_SUBCOMMANDS = new Set([
  ...GROUPS,
  ...namesIn(`add am apply archive attach audit auth autoremove bad bench blame branch build cat check checkout
    cherry-pick ci clean cleanup clear clone commit compile config connect copy cp create daemon-reload debug default
    delete deploy describe destroy dev devices diff disable dist-upgrade doc doctor down download drop edit enable env exec
    export fetch fix fmt format freeze full-upgrade gc generate get get-url global good graph grep help history images
    import info init inspect install is-active kill link lint list list-units load local lock log login logout logs ls mask
    merge migrate move mv new outdated pack package pause plan pop prune ps publish pull purge push rebase reflog refresh
    reinstall release reload remove rename require reset restart restore revert rm rmi run save search serve set set-url
    shell show source start stats status stop swarm switch sync tag test tidy tool top uninstall unlink up update upgrade
    use validate vendor verify version versions vet view watch why work`),
]);

/** The flags that programs share, for one that documents none of its own here. */
export const USUAL_FLAGS =
  namesIn(`all build config context debug detach dry-run env file filter follow format global help
  host interactive json name namespace output platform port profile publish quiet recursive region release rm save-dev silent
  tag target timeout update upgrade user verbose version volume watch`).map((name) => `--${name}`);

/** Names for one job. A program has one of each row. */
export const SYNONYMS = ['remove uninstall deinstall unistall rm delete', 'list ls', 'format fmt', 'main master'].map(
  (row) => namesIn(row),
);

/** Where a program says nothing of its own names, its word for a removal. */
export const REMOVES_BY: Record<string, string[]> = {
  remove: 'apt,apt-get,dnf,yum,zypper,snap,yarn,git remote,git worktree'.split(','),
  uninstall: namesIn('pip pip3 pipx gem pyenv rbenv nodenv flatpak'),
};

/** Python modules that are often missing, with the package of each where it has another name. */
export const PYTHON_PACKAGES = namesIn(`yaml=pyyaml cv2=opencv-python PIL=pillow sklearn=scikit-learn bs4=beautifulsoup4
  skimage=scikit-image dateutil=python-dateutil dotenv=python-dotenv jwt=pyjwt serial=pyserial git=gitpython
  docx=python-docx psycopg2=psycopg2-binary Crypto=pycryptodome requests numpy pandas scipy matplotlib seaborn plotly torch
  tensorflow transformers flask django fastapi uvicorn pydantic sqlalchemy jinja2 click typer rich tqdm tabulate colorama
  termcolor httpx aiohttp urllib3 boto3 lxml openpyxl pytest six pytz toml psutil paramiko cryptography redis pymongo
  selenium networkx sympy polars pyarrow pygame markdown pygments jsonschema setuptools packaging more_itertools openai`);
