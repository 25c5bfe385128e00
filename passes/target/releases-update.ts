export const UPDATE_TRAITS = {};
