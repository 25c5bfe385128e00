/** How many of a phi's inputs, and of its users, have a say in a neighbour's bank. Every input asks, so this keeps it linear. */
export const NEIGHBOURS_CONSULTED = 64;
