/** An import that has shown no sign of life for this long is no longer waited for. */
export const MAX_SILENCE_MS = 2000;
