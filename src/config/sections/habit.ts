export const habitSettings = {};
