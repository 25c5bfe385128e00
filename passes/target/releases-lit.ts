export const LIT_TRAITS = {};
