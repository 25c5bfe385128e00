/** How deep a pattern may nest, with its fragments expanded. */
export const MAX_PATTERN_DEPTH = 256;

/** How many trees one pattern may stand for, through alternatives or through commuted variants. */
export const MAX_PATTERN_FORMS = 20_000;

/** How many nodes one tree may have, with its fragments expanded. */
export const MAX_PATTERN_NODES = 10_000;

/** How many results a node may declare. */
export const MAX_RESULTS = 1000;
