import { Parser } from 'htmlparser2';

export interface XmlVisitor {
  open?(tag: string, attributes: Record<string, string | undefined>): void;
  text?(text: string): void;
  close?(tag: string): void;
}

/** Builds no tree, so a large sheet takes little memory. Tags come without their prefixes, which writers choose freely. */
export function walkXml(xml: string, { open, text, close }: XmlVisitor): void {
  const local = (tag: string): string => tag.slice(tag.indexOf(':') + 1);
  const handlers = {
    onopentag: (tag: string, attributes: Record<string, string>) => open?.(local(tag), attributes),
    ontext: text,
    onclosetag: (tag: string) => close?.(local(tag)),
  };
  new Parser(handlers, { xmlMode: true }).end(xml);
}
