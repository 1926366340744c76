export const LEARN = {};
