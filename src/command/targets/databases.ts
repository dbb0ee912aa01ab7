import { type Call, inputText } from '../risk/call.js';
import { isOn } from '../risk/rule.js';
import { type Arguments, readFlags } from '../syntax/flags.js';
import { type Address, parseAddress } from './address.js';
import { type Finder, type Found, flagValue, iniSection, type Trait } from './finder.js';
import { databasesIn, mongoOnlyLooks, redisOnlyLooks, sqlOnlyLooks } from './queries.js';
import { type Situation, UNKNOWN } from './situation.js';

const POSTGRES = {
  values: `-h --host -p --port -U --username -d --dbname -c --command -f --file -o --output -v --set --variable -F -P -L
    -R -T --template -O --owner -E --encoding -j --jobs`,
};
const POSTGRES_DUMP = {
  values: `${POSTGRES.values.replace(/-c --command|-O --owner|-v /g, '')} -t --table -n --schema`,
};
const MYSQL = {
  values: `-h --host -P --port -u --user -D --database -e --execute -S --socket --defaults-file --defaults-extra-file
    --ssl-ca --ssl-cert --ssl-key --ssl-mode --protocol --default-character-set --login-path`,
  switches: '--ssl',
  attached: '-p',
};
const REDIS = { values: '-h -p -n -a -u -s -r -i --user --pass --pattern --eval --cacert --cert --key' };
const MONGO = {
  values: `-h --host --port -u --username -p --password --authenticationDatabase --authenticationMechanism --eval -f
    --file --uri -d --db --apiVersion --tlsCAFile --tlsCertificateKeyFile --tlsCertificateKeyFilePassword`,
  switches: '--tls',
};
const MIGRATION = { values: '-e --env --environment --settings -u --url --database-url' };

export const postgres: Finder = {
  on: 'psql|pg_dump|pg_dumpall|pg_restore|createdb|dropdb|createuser|dropuser|vacuumdb|reindexdb',
  find(call, here) {
    const args = readFlags(call.words, call.program === 'psql' || /db$/.test(call.program) ? POSTGRES : POSTGRES_DUMP);
    const operand = isOn('pg_restore|createuser|dropuser', call) ? undefined : args.operands[0]?.text;
    const named = flagValue(args, '-d --dbname') ?? operand;
    const given = parseAddress(named) ?? { database: named };
    const service = given.service ?? here.plainVariable('PGSERVICE');
    const file = here.plainVariable('PGSERVICEFILE') ?? '~/.pg_service.conf';
    const saved = service ? iniSection(here.read(file), service) : {};
    const user = flagValue(args, '-U --username') ?? saved.user ?? here.plainVariable('PGUSER');
    const address = {
      host: given.host ?? flagValue(args, '-h --host') ?? saved.host ?? here.variable('PGHOST'),
      port: given.port ?? flagValue(args, '-p --port') ?? saved.port ?? here.plainVariable('PGPORT'),
      database: given.database ?? saved.dbname ?? here.plainVariable('PGDATABASE') ?? user,
      service,
    };
    return [database('PostgreSQL', address, here, namedInSql(call, args, '-c --command'))];
  },
  onlyLooks(call) {
    if (call.program !== 'psql') return isOn('pg_dump|pg_dumpall', call);
    const args = readFlags(call.words, POSTGRES);
    return !args.has('-f --file') && givesOnly(sqlOnlyLooks, call, textsOf(args, '-c --command'));
  },
};

export const mysql: Finder = {
  on: 'mysql|mysqldump|mysqladmin|mysqlimport|mariadb-dump',
  find(call, here) {
    const args = readFlags(call.words, MYSQL);
    const only = flagValue(args, '--defaults-file');
    const usual = ['/etc/my.cnf', '/etc/mysql/my.cnf', flagValue(args, '--defaults-extra-file') ?? [], '~/.my.cnf'];
    const suffix = flagValue(args, '--defaults-group-suffix') ?? '';
    const groups = ['client', call.program].flatMap((group) => [group, group + suffix]);
    const texts = (args.has('--no-defaults') ? [] : only ? [only] : usual.flat()).map((path) => here.read(path));
    const saved = Object.assign({}, ...texts.flatMap((text) => groups.map((group) => iniSection(text, group))));
    const operand = args.operands[call.program === 'mysqladmin' ? 1 : 0];
    const named = flagValue(args, '-D --database') ?? operand?.text ?? saved.database;
    const given: Address = parseAddress(named) ?? { database: named };
    const host = given.host ?? flagValue(args, '-h --host') ?? saved.host ?? here.variable('MYSQL_HOST');
    const port = given.port ?? flagValue(args, '-P --port') ?? saved.port;
    const found = database('MySQL', { ...given, host, port }, here, namedInSql(call, args, '-e --execute'));
    return [{ ...found, traits: [['login path', flagValue(args, '--login-path')]] }];
  },
  onlyLooks(call) {
    const args = readFlags(call.words, MYSQL);
    if (call.program === 'mysql') return givesOnly(sqlOnlyLooks, call, textsOf(args, '-e --execute'));
    const asks = args.operands.every(({ text }) =>
      /^(?:ping|(?:extended-)?status|processlist|variables|version)$/.test(text),
    );
    return call.program === 'mysqladmin' ? asks : call.program !== 'mysqlimport';
  },
};

export const redis: Finder = {
  on: 'redis-cli',
  find({ words }, here) {
    const args = readFlags(words, { ...REDIS, stopAtOperand: true });
    const url = flagValue(args, '-u');
    const flagged = { host: flagValue(args, '-h'), port: flagValue(args, '-p'), database: flagValue(args, '-n') };
    return [database('Redis', url ? (parseAddress(url) ?? { host: UNKNOWN }) : flagged, here)];
  },
  onlyLooks(call) {
    const args = readFlags(call.words, { ...REDIS, stopAtOperand: true });
    const command = args.operands.map(({ text }) => text).join(' ');
    return !args.has('--eval --cluster') && givesOnly(redisOnlyLooks, call, command ? [command] : []);
  },
};

export const mongo: Finder = {
  on: 'mongosh|mongodump|mongorestore|mongoimport|mongoexport',
  find({ words, program }, here) {
    const args = readFlags(words, MONGO);
    const operand = args.operands.find(({ text }) =>
      program === 'mongosh' ? !text.endsWith('.js') : text.includes('://'),
    );
    const named = flagValue(args, '--uri') ?? operand?.text ?? '';
    const given = parseAddress(
      /^[^/]+\/(?!\/)|^[^/]+@/.test(named) && !named.includes('://') ? `mongodb://${named}` : named,
    );
    const address = {
      host: given?.host ?? flagValue(args, '-h --host'),
      port: given?.port ?? flagValue(args, '--port'),
      database: flagValue(args, '-d --db') ?? (given ? given.database : named || undefined),
    };
    return [database('MongoDB', address, here)];
  },
  onlyLooks(call) {
    if (call.program !== 'mongosh') return isOn('mongodump|mongoexport', call);
    const args = readFlags(call.words, MONGO);
    const hasScript = args.has('-f --file') || args.operands.some(({ text }) => text.endsWith('.js'));
    return !hasScript && givesOnly(mongoOnlyLooks, call, textsOf(args, '--eval'));
  },
};

/** These find their database in the project's own code, which by custom reads `DATABASE_URL`. */
export const migrations: Finder = {
  on: `rails|rake db:*, rails runner, prisma migrate|db, pnpm|yarn prisma migrate|db, alembic upgrade|downgrade|stamp, python *manage.py migrate|flush|loaddata,
    django-admin|manage.py migrate|flush|loaddata, knex migrate:*|seed:*, sequelize|sequelize-cli db:*, mix ecto.*, dbmate,
    sqlx migrate|database, diesel migration|database, drizzle-kit push|migrate,
    npm|pnpm|yarn run *migrate*|db:*, pnpm|yarn *migrate*|db:*`,
  find(call, here) {
    const args = readFlags(call.words, MIGRATION);
    const stage = stageOf(call, args, here);
    const loader = call.command.context.wrappers.find(({ program }) => program === 'dotenv');
    const loaded = loader ? textsOf(readFlags(loader.args, { values: '-e -f' }), '-e -f') : [];
    const sources: Trait[] = [
      ['the line', flagValue(args, call.program === 'dbmate' ? '-u --url' : '--url --database-url')],
      ['$DATABASE_URL', here.variable('DATABASE_URL')],
      ...[...loaded, ...(stage ? [`.env.${stage}`] : []), '.env'].map((file): Trait => [file, urlIn(here.read(file))]),
    ];
    const [from, url] = sources.find(([, value]) => value) ?? [];
    const address = url?.startsWith(UNKNOWN) ? { host: UNKNOWN } : url?.includes('://') && parseAddress(url);
    if (!address) return stage ? [{ kind: 'database', title: 'Database of the environment', name: stage }] : [];
    return [{ ...database('Database', address, here, [['environment', stage]]), traits: [['from', from]] }];
  },
  onlyLooks: ({ words }) =>
    words.some(({ text }) => /(?:^|:)(?:status|version|info|list|pull|diff)$|^--(?:plan|sql|check)$/.test(text)),
};

/** The environment that a flag, a script's name or a variable chooses. */
function stageOf({ operands }: Call, args: Arguments, here: Situation): string | undefined {
  const inOperand = /^RAILS_ENV=(.*)|^\S*:(prod\w*|staging)$/;
  return [
    flagValue(args, '-e --env --environment --settings'),
    ...operands.map((text) => inOperand.exec(text)?.slice(1).join('')),
    ...['RAILS_ENV', 'MIX_ENV', 'NODE_ENV', 'DJANGO_SETTINGS_MODULE'].map((name) => here.plainVariable(name)),
  ].find(Boolean);
}

function urlIn(dotenv: string): string | undefined {
  return iniSection(`[]\n${dotenv.replace(/^export /gm, '')}`, '').DATABASE_URL;
}

function namedInSql(call: Call, args: Arguments, flags: string): Trait[] {
  return [...textsOf(args, flags), ...inputText(call)].flatMap(databasesIn).map((name) => ['database', name]);
}

function database(title: string, address: Address, here: Situation, hints: Trait[] = []): Found {
  const { port, service } = address;
  // An address with no scheme is taken for a name, and may start with a user and a password.
  const [host, database] = [address.host, address.database].map((text) => text?.replace(/^.*@/s, ''));
  const server = host ?? (here.folder === undefined ? undefined : 'localhost');
  const name = [database, server && [server, port].filter(Boolean).join(':')].filter(Boolean).join(' on ');
  return {
    kind: 'database',
    title,
    name: name || undefined,
    traits: [['service', service]],
    hints: [['database', database], ['host', host], ...hints],
  };
}

function textsOf(args: Arguments, flags: string): string[] {
  return args.valuesOf(flags).map(({ text }) => text);
}

/** With nothing to run, the client only opens its prompt, and each input there gets a card of its own. */
function givesOnly(onlyLooks: (text: string) => boolean, call: Call, given: string[]): boolean {
  const { file, text, pipedFrom } = call.command.context.input;
  const isUnseen = file !== undefined || pipedFrom.some(({ program }) => program !== 'echo' && program !== 'printf');
  const isComputed = [text ?? [], ...pipedFrom.map(({ args }) => args)].flat().some(({ value }) => value === undefined);
  return !isUnseen && !isComputed && [...given, ...inputText(call)].every(onlyLooks);
}
