export const providerSettings = {};
