# shellcheck shell=sh disable=SC3013,SC2034
# What src/system/programs.ts does, for the scripts that run before Node: no program comes from a relative entry of the
# PATH, or from a project. They cannot know which project is meant, so the working folder and any repository count.

# in_project FOLDER. It climbs by `..`, so that a link counts where it leads. Every sh in use has -ef.
in_project() {
  at=$1
  while [ -d "$at" ] && ! [ "$at" -ef / ] && ! [ "$at" -ef "$HOME" ]; do
    if [ -e "$at/.git" ] || [ "$at" -ef . ]; then
      case $HOME/ in "$(cd -P "$at" && pwd)"/*) return 1 ;; *) return 0 ;; esac
    fi
    at=$at/..
  done
  return 1
}

set_trusted_path() {
  trusted_path='' rest=$PATH:
  while [ -n "$rest" ]; do
    entry=${rest%%:*} rest=${rest#*:}
    case $entry in
      '' | [!/]* | */node_modules/.bin) continue ;;
      /bin | /usr/bin | /usr/local/bin | /opt/homebrew/* | /home/linuxbrew/* | "$HOME"/bin | "$HOME"/.*) ;;
      "$PWD"/*) case $HOME/ in "$PWD"/*) in_project "$entry" && continue ;; *) continue ;; esac ;;
      *) in_project "$entry" && continue ;;
    esac
    trusted_path=${trusted_path:+$trusted_path:}$entry
  done
  # An empty PATH means the working folder.
  trusted_path=${trusted_path:-/usr/local/bin:/usr/bin:/bin}
}

# Sets `node`. A PATH often lacks the Node of a version manager, or has an older one.
find_node() {
  data=${XDG_DATA_HOME:-$HOME/.local/share}
  for node in "$(PATH=$trusted_path && command -v node)" \
    "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
    "$data"/fnm/node-versions/*/installation/bin/node \
    "$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin/node \
    "$data"/mise/installs/node/*/bin/node \
    "$HOME"/.asdf/installs/nodejs/*/bin/node \
    "$HOME"/.volta/bin/node /opt/homebrew/bin/node /usr/local/bin/node /opt/local/bin/node; do
    case $(PATH=$trusted_path "$node" --version 2>/dev/null) in v[2-9][0-9].*) return ;; esac
  done
  return 1
}
