/** Frames that `llvm.frameaddress` and `llvm.returnaddress` may go up. Each costs a load. */
export const MAX_FRAME_DEPTH = 100_000;
