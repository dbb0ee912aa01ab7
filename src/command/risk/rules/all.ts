import type { Rule } from '../rule.js';
import { CLOUD_RULES } from './cloud.js';
import { CONTAINER_RULES } from './containers.js';
import { DATABASE_RULES } from './databases.js';
import { DISK_RULES } from './disks.js';
import { FILE_RULES } from './files.js';
import { GIT_RULES } from './git.js';
import { GIT_LOSS_RULES } from './git-losses.js';
import { MACOS_RULES } from './macos.js';
import { NETWORK_RULES } from './network.js';
import { PACKAGE_RULES } from './packages.js';
import { SECRET_RULES } from './secrets.js';
import { SHELL_RULES } from './shell.js';
import { STATUS_RULES } from './status.js';
import { SYSTEM_RULES } from './system.js';
import { TEXT_RULES } from './text.js';

export const RULES: Rule[] = [
  ...SHELL_RULES,
  ...TEXT_RULES,
  ...FILE_RULES,
  ...GIT_RULES,
  ...GIT_LOSS_RULES,
  ...STATUS_RULES,
  ...SYSTEM_RULES,
  ...DISK_RULES,
  ...NETWORK_RULES,
  ...MACOS_RULES,
  ...PACKAGE_RULES,
  ...CONTAINER_RULES,
  ...CLOUD_RULES,
  ...DATABASE_RULES,
  ...SECRET_RULES,
];
