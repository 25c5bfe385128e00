/** The greatest depth argument of `llvm.frameaddress` and `llvm.returnaddress`. Each level emits a load. */
export const MAX_FRAME_DEPTH = 100_000;
