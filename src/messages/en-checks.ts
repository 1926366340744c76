export const CHECKS = {};
