// Whether what a database client is given only looks. Whatever is not known to is a change.
import { namesIn } from '../syntax/flags.js';

const SQL_LOOKS = /^\(*\s*(?:select|show|explain|with|table|values|describe|desc|use|help|begin|rollback)\b/;
const SQL_CHANGES = /\b(?:insert|update|delete|merge|into|create|drop|alter|truncate|call|execute)\b/;
const CLIENT_LOOKS = /^\\(?:d\w*|l|list|x|q|c|connect|conninfo|timing|pset|sf|sv|z|h|\?)\+?(?: |$)|^(?:exit|quit)$/;
/** The words that a parenthesis may follow. Any other is a function that could do anything. */
const BEFORE_PARENTHESIS = new Set(
  namesIn(`select from where and or not in as on by join using exists any all over filter values union explain having when
    then else group count sum min max avg now coalesce nullif cast extract lower upper length round abs concat substring
    trim date date_trunc date_format to_char age version database distinct row_number rank lag lead string_agg array_agg
    json_agg group_concat greatest least numeric varchar current_database current_setting pg_size_pretty
    pg_database_size pg_relation_size pg_total_relation_size pg_is_in_recovery pg_blocking_pids`),
);
const REDIS_LOOKS =
  /^(?:m?get|strlen|exists|type|p?ttl|keys|[hsz]?scan|hm?get|hgetall|hkeys|hvals|[hlx]len|[lzx]range|lindex|smembers|sismember|[sz]card|zscore|ping|info|dbsize|role|time|monitor|select|exit|quit|config get|client list|slowlog get|memory usage)(?: |$)/i;
const MONGO_LOOKS =
  /^(?:find|findOne|count|countDocuments|estimatedDocumentCount|distinct|aggregate|sort|limit|skip|pretty|toArray|explain|stats|status|serverStatus|version|get[A-Z]\w*|print|printjson|ObjectId|ISODate|Date)$/;

export function sqlOnlyLooks(text: string): boolean {
  // Dialects differ on a backslash in a string, and MySQL runs what is in `/*! */`.
  if (/\\['"]|\/\*!|\0/.test(text)) return false;
  const bare = text.replace(/'[^']*'|"[^"]*"|`[^`]*`|-- [^\n]*|\/\*.*?\*\//gs, ' ').toLowerCase();
  const statements = bare.split(/;|(?=\\)|(?<=^\s*\\.*)\n/m).map((statement) => statement.trim());
  return statements.filter(Boolean).every((statement) => {
    if (CLIENT_LOOKS.test(statement) || statement === '\\g' || /^show\b/.test(statement)) return true;
    const called = [...statement.matchAll(/(\w+)\s*\(/g)].map(([, name = '']) => name);
    return (
      SQL_LOOKS.test(statement) && !SQL_CHANGES.test(statement) && called.every((name) => BEFORE_PARENTHESIS.has(name))
    );
  });
}

export function redisOnlyLooks(text: string): boolean {
  return text.split('\n').every((line) => !line.trim() || REDIS_LOOKS.test(line.trim()));
}

export function mongoOnlyLooks(text: string): boolean {
  const called = [...text.matchAll(/([\w\]]+)\s*\(/g)].map(([, name = '']) => name);
  return !/\$out|\$merge|\0/.test(text) && called.every((name) => MONGO_LOOKS.test(name));
}
