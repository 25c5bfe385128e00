/** Of any file that is read whole, and of standard input. Node's longest string is about twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;
