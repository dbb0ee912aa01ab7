/** What of a kind of input works on this machine. With a `cure`, some or all of it does not. */
export interface Readiness {
  detail: string;
  cure?: string;
}
