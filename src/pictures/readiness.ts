import type { Readiness } from '../core/readiness.js';
import type { Environment } from '../core/shell.js';
import { howToInstall, type Package } from '../system/packages.js';
import { findProgram } from '../system/programs.js';

export const TESSERACT: Package = {
  name: 'tesseract',
  apt: 'tesseract-ocr',
  pacman: 'tesseract tesseract-data-eng',
  zypper: 'tesseract-ocr',
  apk: 'tesseract-ocr tesseract-ocr-data-eng',
  'xbps-install': 'tesseract-ocr tesseract-ocr-eng',
  port: 'tesseract tesseract-eng',
};

export function lookAtPictures(environment: Environment): Readiness {
  if (findProgram('tesseract', environment))
    return { detail: 'tesseract reads their text for a model that cannot see' };
  return {
    detail: 'a model that cannot see needs tesseract to read their text',
    cure: howToInstall([TESSERACT], environment),
  };
}
