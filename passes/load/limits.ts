/** After this long, another run's import is no longer waited for. */
export const MAX_IMPORT_WAIT_SECONDS = 60;
