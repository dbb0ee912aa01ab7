export const extensionSettings = {};
