// Whether what a database client is given only looks. Whatever is not known to is a change.
import { namesIn } from '../syntax/flags.js';

const SQL_LOOKS = /^\(*\s*(?:select|show|explain|with|table|values|describe|desc|use|help|begin|rollback)\b/;
const SQL_CHANGES = /\b(?:insert|update|delete|merge|into|create|drop|alter|truncate|call|execute)\b/;
const CLIENT_LOOKS =
  /^\\(?:d\w*|l|list|x|q|c|connect|conninfo|timing|pset|sf|sv|z|h|\?)\+?(?: |$)|^(?:exit|quit)$|^set (?:statement_timeout|search_path)\b/;
const PURE_FUNCTION =
  /^(?:jsonb?|array|regexp|percentile|stddev|pg_get)_|^date_(?:trunc|part|format|add|sub)$|^to_(?:char|date|timestamp|jsonb?)$/;
/** The words that a parenthesis may follow. Any other is a function that could do anything. */
const BEFORE_PARENTHESIS = new Set(
  namesIn(`select from where and or not in as on by join using exists any all over filter values union explain having when
    then else group count sum min max avg now coalesce nullif cast extract lower upper length round abs concat substring
    trim left right replace split_part position substr char_length floor ceil if ifnull year month day datediff limit
    unnest generate_series dense_rank bool_and bool_or decimal date age version database distinct row_number rank lag lead string_agg
    group_concat greatest least numeric varchar current_database current_setting pg_size_pretty
    pg_database_size pg_relation_size pg_total_relation_size pg_is_in_recovery pg_blocking_pids`),
);
const REDIS_LOOKS =
  /^(?:m?get|strlen|exists|type|p?ttl|keys|[hsz]?scan|hm?get|hgetall|hkeys|hvals|[hlx]len|[lzx](?:rev)?range(?:byscore)?|z(?:rev)?rank|zcount|hexists|xinfo|cluster (?:info|nodes)|lindex|smembers|sismember|[sz]card|zscore|ping|info|dbsize|role|time|monitor|select|exit|quit|config get|client list|slowlog get|memory usage)(?: |$)/i;
const MONGO_LOOKS =
  /^(?:find|findOne|count|countDocuments|estimatedDocumentCount|distinct|aggregate|sort|limit|skip|pretty|toArray|forEach|map|stringify|explain|stats|status|serverStatus|version|get[A-Z]\w*|print|printjson|ObjectId|ISODate|Date)$/;

export function sqlOnlyLooks(text: string): boolean {
  // Dialects differ on a backslash in a string and on what starts a comment, and MySQL runs what is in `/*! */`.
  if (/\\['"]|\/\*!|\0|(?:--\w|#)[^'\n]*'[^'\n]*\n/.test(text)) return false;
  const bare = text
    .replace(/'[^']*'|"[^"]*"|`[^`]*`|-- [^\n]*|\/\*.*?\*\//gs, (skipped) => (/^["`]/.test(skipped) ? ' name' : ' '))
    .toLowerCase();
  const statements = bare.split(/;|(?=\\)|(?<=^\s*\\.*)\n/m).map((statement) => statement.trim());
  return statements.filter(Boolean).every((statement) => {
    if (CLIENT_LOOKS.test(statement) || statement === '\\g' || /^show\b/.test(statement)) return true;
    const called = [...statement.matchAll(/(\w+)\s*\(/g)].map(([, name = '']) => name);
    return (
      SQL_LOOKS.test(statement) &&
      !SQL_CHANGES.test(statement) &&
      called.every((name) => BEFORE_PARENTHESIS.has(name) || PURE_FUNCTION.test(name))
    );
  });
}

/** The databases that the statements switch to, or name as those they change. */
export function databasesIn(sql: string): string[] {
  const named = /(?:\buse|\\c|\\connect)\s+`?([\w-]+)|\b(?:update|into|table|delete\s+from)\s+`?([\w-]+)`?\./gi;
  return [...sql.matchAll(named)].map(([, used, changed = '']) => used ?? changed);
}

export function redisOnlyLooks(text: string): boolean {
  // `printf` and `echo -e` may make a new line of an escape.
  return text.split(/\n|(?=\\)/).every((line) => !line.trim() || REDIS_LOOKS.test(line.trim()));
}

export function mongoOnlyLooks(text: string): boolean {
  const called = [...text.matchAll(/([\w\]]+)\s*\(/g)].map(([, name = '']) => name);
  return !/\$out|\$merge|\0/.test(text) && called.every((name) => MONGO_LOOKS.test(name));
}
