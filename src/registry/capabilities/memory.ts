export type MemoryCapabilities = object;
