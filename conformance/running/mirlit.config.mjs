// These tests run selected code, so they need LLVM's llc, in LLVM_BIN, and Debian's qemu-user.
const llc = `${process.env.LLVM_BIN}/llc`;

export default {
  name: "running",
  suffixes: [".mir", ".test", ".ll"],
  llc,
  environment: { LLVM_BIN: process.env.LLVM_BIN },
  substitutions: { "%llc": llc, "%equiv": `mirlit equiv -inputs=256 --llc=${llc}` },
};
