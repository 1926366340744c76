export const ODD = {};
