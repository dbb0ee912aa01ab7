export interface Asked {
  name: string;
  wantsUses: boolean;
  /** The request asks for nothing else. */
  isAll: boolean;
}

const KIND = '(?:function|method|class|type|variable|constant|interface|struct|field)';
const NAME = String.raw`(?:the )?(?:${KIND} )?[\x60'"]?([\p{ID_Start}_$][\p{ID_Continue}$]*(?:(?:\.|::|#)[\p{ID_Continue}$]+)*)(?:\(\))?[\x60'"]?(?: ${KIND})?`;
const WHERE = "where(?: is|'s| are| does| do)?";
const FIND = '(?:(?:find|show|list|go to)(?: me)? )?(?:all )?(?:the )?';
const FORMS: [form: string, wantsUses: boolean][] = [
  [`${WHERE} ${NAME} (?:is )?(?:defined|declared|implemented)(?! and)`, false],
  [`(?:${WHERE} )?${FIND}definition of ${NAME}`, false],
  [`${WHERE} ${NAME} (?:is |gets? )?(?:defined and )?(?:used|called|referenced)(?: from)?`, true],
  [`${WHERE} (?:we|i) (?:use|call) ${NAME}`, true],
  [`(?:who|what|which (?:code|files?|functions?)) (?:calls?|uses?|references?) ${NAME}`, true],
  [`${FIND}(?:callers|uses|usages?|references|calls) (?:of|to) ${NAME}`, true],
  [`${WHERE} ${NAME} (?:is )?defined`, true],
];
const MAX_REQUEST = 500;
const FILLER =
  /^(?:please|(?:can|could) you|tell me|in (?:this|the|my|our) (?:project|repo|code|codebase)|[\s?.!,])*$/i;
/** As in "what uses port 80" and "the usage of disk", a plain word may be anything. */
const LOOKS_LIKE_CODE = new RegExp(
  String.raw`\w_|_\w|[a-z][A-Z]|\w\.\w|\(\)|\`|\b${KIND}\b|defin|declar|call|referenc`,
);

export function questionIn(request: string): Asked | undefined {
  for (const [form, wantsUses] of request.length > MAX_REQUEST ? [] : FORMS) {
    const [whole, name] = new RegExp(String.raw`\b${form}`, 'iu').exec(request) ?? [];
    if (!whole || !name || /^(?:it|this|that|the|them)$/i.test(name)) continue;
    if (LOOKS_LIKE_CODE.test(whole) || /^[A-Z][a-z]/.test(name))
      return { name, wantsUses, isAll: FILLER.test(request.replace(whole, '')) };
  }
  return undefined;
}

export const mayAskOfName = (request: string): boolean =>
  request.includes('find_symbol') || questionIn(request) !== undefined;
