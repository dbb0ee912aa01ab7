import { changes, endangers, type Rule, reads } from '../rule.js';

const ESSENTIAL =
  /^(libc6|glibc|systemd|sudo|bash|coreutils|apt|dpkg|dnf|python3|openssh-server|linux-image.*|kernel|grub.*|.*\*.*)$/;
const INSTALLS = 'install|i|ci|add|update|up|upgrade|full-upgrade|dist-upgrade|reinstall|sync|get';
const MANAGERS =
  'npm|pnpm|yarn|bun|pip|pipx|uv|poetry|conda|gem|bundle|composer|cargo|go|apt|dnf|apk|zypper|brew|snap|flatpak|port';

export const PACKAGE_RULES: Rule[] = [
  reads(
    `npm ls|list|ll|root|prefix|explain|why, pnpm ls|list|root|why, pip list|show|freeze|check, pipx|conda|gem list,
      uv pip list|show|freeze, conda env list, conda info, brew list|ls|leaves, snap|flatpak list, rustup show,
      rustup toolchain list, pyenv|rbenv version|versions|which, nvm ls|list|current, asdf list $, asdf current,
      apk info, ollama list|ls|ps|show`,
    'lists installed packages',
    ['pip list', 'pip list --outdated'],
    {
      only: `-g --global -a --all -l --long -p --parseable -v --verbose -q --quiet -f --files -e -n --name -d -i -w -1 -L -P -D
        --json --depth --prod* --dev --omit --include --link --workspace* --filter --prefix --format --user --editable
        --exclude* --not-required --envs --base --explicit --export --cask* --formula* --versions --installed* --app --runtime
        --short --bare --no-color --modelfile --parameters --template --license`,
    },
  ),
  reads(
    'apt list|show|search|policy, apt-cache show|search|policy|depends|rdepends|madison|showpkg, apt-mark show*',
    'reads the package lists',
    ['apt list --installed', 'apt list -o Dir::Cache=a'],
    {
      unless: '-o --option -c --config-file -p -s --pkg-cache --src-cache',
    },
  ),
  reads('dpkg|dpkg-query', 'lists installed packages', ['dpkg -l', 'dpkg -i a.deb'], {
    only: '-l --list -L --listfiles -s --status -S --search -W --show -f --showformat -c --contents -I --info --get-selections --print-architecture',
  }),
  reads('rpm', 'lists installed packages', ['rpm -qa', 'rpm -qa --pipe sh'], {
    flags: '-q --query',
    only: '-q --query -a -i -l -f -c -d -R --last --changelog',
  }),
  reads('pacman', 'lists installed packages', ['pacman -Qi a', 'pacman -S a'], {
    flags: '-Q',
    only: '-Q -i -l -o -s -e -q -d -t -m -u',
  }),
  reads('brew $', 'prints a path', ['brew --prefix', 'brew cleanup'], { flags: '--prefix --cellar --repository' }),
  reads('go env', "prints Go's settings", ['go env GOPATH', 'go env -w GOFLAGS=-x'], { only: '' }),
  reads(
    'npm config get registry $, npm get registry $',
    'reads a setting',
    ['npm config get registry', 'npm config set a b'],
    { only: '-g' },
  ),
  changes('conda info', 'prints variables, which may hold secrets', ['conda info -a', 'conda info -e'], {
    flags: '-a --all',
  }),

  changes(`${MANAGERS} ${INSTALLS}`, 'installs packages, which can run their scripts', ['npm ci', 'npm ls']),
  changes(`${MANAGERS} remove|rm|uninstall|purge|autoremove|del|erase`, 'removes packages', [
    'apt remove jq',
    'apt show jq',
  ]),
  changes('npm|pnpm|yarn|cargo|poetry publish, gem push, twine upload', 'publishes a package', [
    'npm publish',
    'npm ls',
  ]),
  changes(
    `npm|pnpm|yarn|bun run|test|start|build|dev|lint, cargo|go|dotnet|swift build|run|test|check|clippy|vet|generate,
      make|just|cmake|ninja|mvn|gradle|bazel|rake|mix|tox|pytest|jest|vitest`,
    "runs the project's own code",
    ['make', 'make --version'],
  ),
  changes(
    'gcc|g++|cc|clang|rustc|javac|tsc|eslint|prettier|black|ruff|mypy|gofmt|ffmpeg|ffprobe|pandoc|nginx',
    'runs a tool that can write files or load plugins',
    ['gcc a.c', 'gcc --version'],
  ),

  endangers(
    'apt|dnf|zypper remove|purge|erase|autoremove',
    'removes packages that the system stands on',
    ['apt purge systemd', 'apt purge jq'],
    { operand: ESSENTIAL },
  ),
  endangers('apt|dpkg', 'overrides the guard on essential packages', ['dpkg -r --force-all a', 'dpkg -r a'], {
    flags: '--allow-remove-essential --force-remove-essential --force-all',
  }),
  endangers('npm|pnpm unpublish, gem yank', 'withdraws a published package', ['npm unpublish a', 'npm uninstall a']),
];
