Subtarget->hasFP() && !(Subtarget->hasSIMD() || isAtLeast(V1)) ? Version == V2 : Subtarget->hasDiv()

Subtarget->getTargetTriple().isOSLinux() || MF->getFunction().hasOptSize()

int64_t v = Imm; unsigned n = 0; for (int i = 0; i < 8; ++i) { if (v & (1ULL << i)) n += 2; else continue; } return n % 3;

uint32_t x = static_cast<uint32_t>(Imm); while (x > 255) x >>= 4; return (int8_t)x / -1 == 'a';

switch (Imm) { case 1: case 0x2: return true; default: break; } return ~Imm ^ 010u; /* c */ // d

return isShiftedUInt<5, 2>(Imm) || isIntN(12, Imm) || isMask_64(Imm) || Log2_32(Imm) > SignExtend64<12>(Imm);

return Imm.zext(256).lshr(3).trunc(8).getZExtValue() + Imm.countr_zero() + Imm.isPowerOf2() + Imm.shl(2).ult(5);

return APInt(16, 5).sext(64) == APInt::getAllOnes(64) || APInt::getLowBitsSet(32, 4).extractBits(2, 1).isZero();

return Imm.isExactlyValue(+0.0) || Imm.bitcastToAPInt().getSExtValue() < 1.5f || Imm.isNegZero();

auto v = N->getSExtValue(); return CurDAG->getTargetConstant(std::min(v * 2, maskTrailingOnes<int64_t>(5)), SDLoc(N), MVT::i32);

assert(Imm != 0 && "zero"); return std::numeric_limits<int16_t>::max() >= llvm::countl_zero<uint64_t>(Imm), sizeof(int);
