import { builtinModules } from 'node:module';
import { namesIn } from '../../../command/syntax/flags.js';
import type { Excerpt } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import type { Change } from './new-lines.js';
import { withImports } from './splice.js';

const HEADERS = Object.entries({
  stdio:
    'printf fprintf sprintf snprintf puts fputs fgets fopen fclose scanf sscanf perror getchar putchar FILE stderr EOF',
  stdlib: 'malloc calloc realloc free exit abort abs atoi atol atof strtol strtod qsort rand srand getenv EXIT_FAILURE',
  string:
    'strlen strcmp strncmp strcpy strncpy strcat strchr strrchr strstr strdup strtok strerror memcpy memset memcmp',
  math: 'sqrt pow fabs floor ceil round sin cos tan log exp fmod',
  ctype: 'isalpha isdigit isalnum isspace isupper islower toupper tolower',
  stdbool: 'bool true false',
  stdint: 'int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t',
  limits: 'INT_MAX INT_MIN UINT_MAX LONG_MAX',
  unistd: 'sleep usleep getpid getopt fork',
  assert: 'assert',
  errno: 'errno',
  time: 'time clock strftime localtime',
});
const PYTHON_MODULES =
  namesIn(`argparse base64 collections copy csv functools glob hashlib itertools json logging math os pathlib
  random re shutil statistics string subprocess sys tempfile time uuid`);

/** For each language: how its errors tell of an unknown name, and the line that brings in a name of its standard library. */
const LANGUAGES: Record<string, { unknown: RegExp; lineFor(name: string, source: string): string | undefined }> = {
  C: {
    unknown: /(?:(?:implicit(?:ly)? declar|undeclared)[\w ]*|unknown type name )['‘](\w+)|['‘](\w+)['’] undeclared/,
    lineFor(name) {
      const [header] = HEADERS.find(([, names]) => namesIn(names).includes(name)) ?? [];
      return header && `#include <${header}.h>`;
    },
  },
  Python: {
    unknown: /NameError: name '(\w+)' is not defined/,
    lineFor: (name, source) =>
      PYTHON_MODULES.includes(name) && source.includes(`${name}.`) ? `import ${name}` : undefined,
  },
  JavaScript: {
    unknown: /ReferenceError: (\w+) is not defined/,
    lineFor(name, source) {
      if (!builtinModules.includes(name) || name === 'module' || !source.includes(`${name}.`)) return undefined;
      return /^(?:import|export) /m.test(source)
        ? `import ${name} from 'node:${name}';`
        : `const ${name} = require('node:${name}');`;
    },
  },
};

/** The fix for a name of the standard library that was never brought in. A small model looks for it in the function. */
export function missingImport(output: string, { path, lines }: Excerpt): Change | undefined {
  const language = LANGUAGES[languageOf(path) ?? ''];
  const name = language?.unknown.exec(output)?.slice(1).find(Boolean);
  const line = name && language?.lineFor(name, lines.join('\n'));
  return line && !lines.includes(line) ? { path, before: lines, after: withImports([...lines], [line]) } : undefined;
}
