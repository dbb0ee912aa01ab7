import type { ClientErrorStatusCode } from 'hono/utils/http-status';

/** A request that is not carried out. `field` is the one at fault. */
export class Refusal extends Error {
  readonly status: ClientErrorStatusCode;
  readonly field: string | undefined;

  constructor(status: ClientErrorStatusCode, message: string, field?: string) {
    super(field ? `${field}: ${message}` : message);
    this.status = status;
    this.field = field;
  }
}
