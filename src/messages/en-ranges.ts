export const RANGES = {};
