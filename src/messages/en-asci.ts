export const ASCI = {};
