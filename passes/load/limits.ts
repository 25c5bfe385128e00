/** Past this, the oldest files of the cache folder are deleted. */
export const MAX_CACHE_BYTES = 2 ** 28;

/** An import that has shown no sign of life for this long is no longer waited for. */
export const MAX_SILENCE_MS = 2000;
