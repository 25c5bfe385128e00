/** Of any file that is read whole, and of standard input. Node's longest string is about twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** Past this, the oldest files of the cache folder are deleted. */
export const MAX_CACHE_BYTES = 2 ** 28;
