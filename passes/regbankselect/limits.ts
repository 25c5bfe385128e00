/** How many inputs and users of a phi are looked at to choose a bank. Without a limit, a wide phi takes quadratic time. */
export const NEIGHBOURS_CONSULTED = 64;
