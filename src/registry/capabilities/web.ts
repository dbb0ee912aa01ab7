export type WebCapabilities = object;
