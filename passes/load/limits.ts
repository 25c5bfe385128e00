/** After this long, another run's import is no longer waited for. */
export const MAX_IMPORT_WAIT_SECONDS = 60;

/** Past these, an edit is not worth tracing, and the whole target is imported again. */
export const MAX_EDITED_LINES = 1000;
export const MAX_REIMPORT_ROUNDS = 8;
