import type { JSX } from 'preact';
import { counted } from '../../core/quantities.js';
import type { ListedChange } from '../../core/rehearsal.js';
import { brief, type Folders, oneLine } from './format.js';
import { Icon } from './icon.js';

interface Branch {
  children: Map<string, Branch>;
  change?: ListedChange;
}

export function Tree({ changes, folders }: { changes: ListedChange[]; folders: Folders }): JSX.Element {
  const root: Branch = { children: new Map() };
  for (const change of changes) {
    let branch = root;
    for (const name of brief(change.path, folders).split('/')) {
      const child = branch.children.get(name) ?? { children: new Map() };
      branch.children.set(name, child);
      branch = child;
    }
    branch.change = change;
  }
  return <div class="tree">{listOf(root)}</div>;
}

function listOf({ children }: Branch): JSX.Element {
  const sorted = [...children].sort(
    ([a, one], [b, other]) => Math.sign(other.children.size) - Math.sign(one.children.size) || a.localeCompare(b),
  );
  return <ul>{sorted.map(([name, branch]) => entryOf(name, branch))}</ul>;
}

function entryOf(name: string, branch: Branch): JSX.Element {
  const { change, children } = branch;
  const [only] = children;
  if (!change && only && children.size === 1 && only[1].children.size > 0)
    return entryOf(`${name}/${only[0]}`, only[1]);
  const isFolder = children.size > 0 || change?.files !== undefined;
  return (
    <li key={name}>
      <span class={`entry ${change?.kind ?? ''}`}>
        <Icon name={isFolder ? 'folder' : 'file'} />
        <span class="path">{oneLine(isFolder ? `${name}/` : name)}</span>
        {change && (
          <span class="kind">{change.files ? `${counted(change.files, 'file')} ${change.kind}` : change.kind}</span>
        )}
      </span>
      {children.size > 0 && listOf(branch)}
    </li>
  );
}
