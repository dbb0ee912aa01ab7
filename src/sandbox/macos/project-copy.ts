import { readlinkSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { namesInFolder, onDisk, statsAt } from '../../system/names.js';
import { childOf, isWithin } from '../../system/paths.js';
import type { Limits } from '../limits.js';
import { Layer } from '../view/layer.js';
import { Quota } from '../view/quota.js';
import type { Survey } from '../view/survey.js';
import { Tripwires } from '../view/tripwires.js';

/** A whole project at another path, less its private files. Its packages are links to the real ones. */
export class ProjectCopy {
  readonly layer: Layer;
  readonly wires = new Tripwires();
  /** The real folders that commands must be able to read. */
  readonly packages: string[] = [];
  private readonly survey: Survey;
  private readonly quota: Quota;

  constructor(project: string, scratch: string, survey: Survey, limits: Limits) {
    [this.layer, this.survey, this.quota] = [new Layer(project, scratch, false), survey, new Quota(limits)];
  }

  build(): void {
    this.survey.includeHistory();
    this.addFolder(this.layer.top);
    this.layer.finish();
  }

  private addFolder(folder: string): void {
    this.layer.addFolder(folder);
    for (const name of namesInFolder(folder)) {
      const path = childOf(folder, name);
      const real = statsAt(path);
      if (real) this.add(path, real);
    }
  }

  private add(path: string, real: Stats): void {
    const { layer, wires, survey, quota } = this;
    quota.countFiles(1);
    if (real.isSymbolicLink()) layer.addLink(path, this.targetOf(path));
    else if (real.isFile()) {
      if (wires.hideIfPrivate(layer, path, survey)) return;
      quota.countBytes(real.size);
      layer.addCopy(path, real);
    } else if (!real.isDirectory()) wires.shut(layer, path, 'channel');
    else if (survey.kindOf(path) === 'sealed') wires.shut(layer, path, 'private');
    else if (survey.kindOf(path) === 'packages') {
      wires.pin(layer, path);
      layer.addLink(path, path);
      this.packages.push(path);
    } else this.addFolder(path);
  }

  /** A link that leaves the project must still lead to the real place, where the sandbox then stops it. */
  private targetOf(link: string): string {
    const target = readlinkSync(onDisk(link));
    const leadsTo = resolve(dirname(link), target);
    return isAbsolute(target) || isWithin(leadsTo, this.layer.top) ? target : leadsTo;
  }
}
