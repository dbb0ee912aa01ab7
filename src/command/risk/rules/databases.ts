import { type Call, inputText } from '../call.js';
import { changes, endangers, type Rule } from '../rule.js';

const SQL_CLIENTS = 'psql|mysql|sqlite3|duckdb|sqlcmd|sqlplus|clickhouse-client|clickhouse|cqlsh|cockroach|usql|bq';

function textsFor(call: Call): string[] {
  return [...call.words.map(({ text }) => text.replace(/^(-[ceQ]|--[\w-]+=)/, '')), ...inputText(call)];
}

function losesData(sql: string): boolean {
  const statements = sql.replace(/'[^']*'|--[^\n]*/g, ' ').split(';');
  return statements.some(
    (text) =>
      /\bdrop\s+(database|schema|table|keyspace|column|owned|user|role|tablespace)\b|(^|\s)truncate\s+[\w"`]/i.test(
        text,
      ) ||
      (/\bdelete\s+from\b|\bupdate\s+\S{1,200}\s+set\b/i.test(text) &&
        !/\bwhere\s+(?!(1\s*=\s*1|true)\s*$)/i.test(text)),
  );
}

const says =
  (pattern: RegExp) =>
  (call: Call): boolean =>
    textsFor(call).some((text) => pattern.test(text));

export const DATABASE_RULES: Rule[] = [
  changes(`${SQL_CLIENTS}|mongosh|redis-cli|pg_dump|pg_restore|mysqldump|createdb`, 'talks to a database', [
    "psql -c 'select 1'",
    'psql --version',
  ]),

  endangers(
    SQL_CLIENTS,
    'drops a table or database, or changes all its rows',
    ["sqlite3 a.db 'DELETE FROM t'", "sqlite3 a.db 'DELETE FROM t WHERE id = 1'"],
    { when: (call) => textsFor(call).some(losesData) },
  ),
  endangers('dropdb|dropuser|pg_dropcluster|pg_resetwal', 'drops a database or role', ['dropdb a', 'createdb a']),
  endangers('mysqladmin', 'drops a database or role', ['mysqladmin -u root drop a', 'mysqladmin status'], {
    operand: /^drop$/,
  }),
  endangers(
    'pg_restore|mongorestore',
    'drops what is there before it restores',
    ['pg_restore --clean a', 'pg_restore a'],
    { flags: '--clean --drop' },
  ),
  endangers('redis-cli', 'deletes every key', ['redis-cli -n 2 flushdb', 'redis-cli ping'], {
    when: says(/^flush(all|db)\b/im),
  }),
  endangers(
    'redis-cli del|DEL|unlink|UNLINK',
    'deletes every key listed',
    ['redis-cli keys a | xargs redis-cli del', 'redis-cli del a'],
    { when: ({ command }) => !!command.context.fedBy },
  ),
  endangers(
    'mongosh',
    'drops a collection or database',
    ["mongosh --eval 'db.a.deleteMany({})'", "mongosh --eval 'db.a.find({})'"],
    {
      when: says(/\.drop(Database)?\(|\.(deleteMany|remove)\(\s*(\{\s*\}\s*)?\)/),
    },
  ),
  endangers('rails|rake|php|mix|npm|pnpm|yarn', 'drops or resets a database', ['rails db:drop', 'rails db:migrate'], {
    operand: /^(db:(drop|reset|purge|wipe)|migrate:(fresh|reset|refresh)|ecto\.(drop|reset))\b/,
  }),
  endangers(
    'prisma migrate reset, python *manage.py flush|reset_db, django-admin flush, flyway clean, alembic downgrade base',
    'drops or resets a database',
    ['npx prisma migrate reset', 'npx prisma migrate dev'],
  ),
  endangers(
    'etcdctl|kafka-topics|kafka-topics.sh|rabbitmqctl',
    'deletes stored keys or messages',
    ['kafka-topics --delete --topic a', 'kafka-topics --list'],
    { when: says(/^(--delete|del|(force_)?reset|purge_queue|delete_vhost)$/) },
  ),
];
