export const SERVICE = {};
