/** A shell that stands in a folder with no files, unless told otherwise. */
export function factsOf({
  program = 'bash',
  cwd = '/nowhere/app',
  environment = {},
  aliases = {},
  functions = [],
} = {}) {
  return {
    program,
    cwd,
    environment: { HOME: '/nowhere/home', PATH: process.env.PATH, ...environment },
    aliases: new Map(Object.entries<string>(aliases)),
    functions: new Set<string>(functions),
  };
}
