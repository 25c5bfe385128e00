// Branches, calls, addresses of symbols, and system instructions. Hooks select most of them.

let isTerminator = true, isBranch = true in {
  let Uses = [NZCV] in def Bcc : Inst<(outs), (ins i32imm:$condition, target:$to)>;
  foreach test = ["Z", "NZ"] in
  foreach shape = General in {
    def CB#test#shape.Suffix : Inst<(outs), (ins shape.Regs:$a, target:$to)>;
    def TB#test#shape.Suffix : Inst<(outs), (ins shape.Regs:$a, i64imm:$place, target:$to)>;
  }
  let isBarrier = true in {
    let Pattern = [(br bb:$to)] in def B : Inst<(outs), (ins target:$to)>;
    let isIndirectBranch = true in {
      def BR : Inst<(outs), (ins GPR64:$to)>;
      let hasSideEffects = true, Uses = [X16], Defs = [X16, X17, NZCV] in def BR_JumpTable : Inst<(outs), (ins i32imm:$table)>;
      let hasSideEffects = true, Defs = [X17] in
      def BRA : Inst<(outs), (ins GPR64noip:$to, i32imm:$key, i64imm:$salt, GPR64noip:$address)>;
    }
  }
}

let isTerminator = true, isBarrier = true, isReturn = true in {
  let hasSideEffects = true in def RET : Inst<(outs), (ins GPR64:$to)>;
  def RET_ReallyLR : Inst<(outs), (ins)>;
  let isCall = true, Uses = [SP] in {
    def TCRETURNdi : Inst<(outs), (ins symbol:$to, i32imm:$stack)>;
    def TCRETURNri : Inst<(outs), (ins tcGPR64:$to, i32imm:$stack)>;
  }
}

let isCall = true, Uses = [SP], Defs = [LR] in {
  def BL : Inst<(outs), (ins symbol:$to)>;
  def BLR : Inst<(outs), (ins GPR64:$to)>;
  let hasSideEffects = true in def BLRAAZ : Inst<(outs), (ins GPR64:$to)>;
}

def ADR : Computes<Doubleword, (ins symbol:$at)>;
def ADRP : Computes<Doubleword, (ins symbol:$at)>;
def LOADgot : Inst<(outs GPR64common:$d), (ins symbol:$at)>;
foreach kind = ["", "BA", "CP", "EXT", "JT", "TLS"] in
  def MOVaddr#kind : Inst<(outs GPR64common:$d), (ins symbol:$page, symbol:$offset)>;

defm ubsan_trap_xform : Renderer<timm, "renderUbsanTrap">;
def ubsan_trap_imm : TImmLeaf<i32, [{ return Imm >= 0 && Imm <= 255; }], ubsan_trap_xform>;

let hasSideEffects = true in {
  let Uses = [SP], Defs = [SP] in
  foreach way = ["DOWN", "UP"] in def ADJCALLSTACK#way : Inst<(outs), (ins i32imm:$size, i32imm:$more)>;
  let Uses = [SP], Defs = [SP, NZCV], mayStore = true in def PROBED_STACKALLOC_DYN : Inst<(outs), (ins GPR64common:$to)>;
  let Constraints = "@earlyclobber $d,@earlyclobber $scratch" in
  def JumpTableDest32 : Inst<(outs GPR64:$d, GPR64sp:$scratch), (ins GPR64:$base, GPR64:$index, i32imm:$table)>;

  let isTrap = true in def BRK : Inst<(outs), (ins i32imm:$reason)>;
  let Defs = [NZCV] in def MRS : Inst<(outs GPR64:$d), (ins i32imm:$register)>;
  def MSR : Inst<(outs), (ins i32imm:$register, GPR64:$a)>;
  let mayLoad = true, mayStore = true in {
    def CLREX : Inst<(outs), (ins i64imm:$kind)>;
    foreach name = ["hint", "dmb", "dsb", "isb"] in {
      defvar kind = Within<i32, 0, !if(!eq(name, "hint"), 127, 15)>;
      let Pattern = [(!cast<Intrinsic>("int_aarch64_"#name) kind:$kind)] in def !toupper(name) : Inst<(outs), (ins kind:$kind)>;
    }
  }

  // Unwinding on Windows.
  foreach name = ["PrologEnd", "EpilogStart", "EpilogEnd", "SetFP", "Nop"] in def SEH_#name : Inst<(outs), (ins)>;
  foreach name = ["StackAlloc", "AddFP", "SaveFPLR", "SaveFPLR_X"] in def SEH_#name : Inst<(outs), (ins i32imm:$offset)>;
  foreach bank = ["Reg", "FReg"] in
  foreach indexed = ["", "_X"] in {
    def SEH_Save#bank#indexed : Inst<(outs), (ins i32imm:$a, i32imm:$offset)>;
    def SEH_Save#bank#P#indexed : Inst<(outs), (ins i32imm:$a, i32imm:$b, i32imm:$offset)>;
  }

  // Pointer authentication.
  defvar Schema = (ins i32imm:$key, i64imm:$salt, GPR64noip:$address);
  defvar SignedSymbol = (ins symbol:$at, i32imm:$key, GPR64noip:$address, i64imm:$salt);
  let Uses = [LR], Defs = [LR] in def XPACLRI : Inst<(outs), (ins)>;
  let Defs = [X16, X17] in def MOVaddrPAC : Inst<(outs), SignedSymbol>;
  let Defs = [X16, X17, NZCV] in {
    def LOADgotPAC : Inst<(outs), SignedSymbol>;
    def LOADgotAUTH : Inst<(outs GPR64common:$d), (ins symbol:$at)>;
    let Uses = [X16] in {
      def AUTx16x17 : Inst<(outs), Schema>;
      def AUTPAC : Inst<(outs), !con(Schema, (ins i32imm:$newKey, i64imm:$newSalt, GPR64noip:$newAddress))>;
    }
  }
  let Defs = [NZCV], Constraints = "$d = $a" in
  def AUTxMxN : Inst<(outs GPR64:$d, GPR64common:$scratch), (ins GPR64:$a, i32imm:$key, i64imm:$salt, GPR64:$address)>;
  def LOADauthptrstatic : Inst<(outs GPR64:$d), (ins symbol:$at, i32imm:$key, i64imm:$salt)>;
}
let Constraints = "$d = $a", Predicates = [HasPAuth] in
foreach key = 0...3 in {
  defvar kind = !if(!lt(key, 2), "I", "D");
  defvar letter = !if(!and(key, 1), "B", "A");
  if !eq(letter, "A") then def XPAC#kind : Unary<Doubleword, Doubleword>;
  def PAC#kind#letter : Computes<Doubleword, (ins GPR64:$a, GPR64sp:$salt), (int_ptrauth_sign GPR64:$a, key, GPR64sp:$salt)>;
  def PAC#kind#Z#letter : Computes<Doubleword, (ins GPR64:$a), (int_ptrauth_sign GPR64:$a, key, (i64 0))>;
}
let Predicates = [HasPAuth] in
foreach key = 0...3 in def : Pat<(int_ptrauth_strip GPR64:$a, key), (Named<!if(!lt(key, 2), "XPACI", "XPACD")>.Op GPR64:$a)>;
def SmallSalt : Within<i64, 0, 0xffff>;
def : Pat<(int_ptrauth_blend GPR64:$a, SmallSalt:$salt), (MOVKXi GPR64:$a, (trunc_imm SmallSalt:$salt), 48)>;
def : Pat<(int_ptrauth_blend GPR64:$a, GPR64:$salt), (BFMXri GPR64:$a, GPR64:$salt, 16, 15)>;

def : Pat<(trap), (BRK 1)>;
def : Pat<(debugtrap), (BRK 0xf000)>;
defvar FailedCheck = ubsan_trap_imm;
def : Pat<(ubsantrap FailedCheck:$kind), (BRK FailedCheck:$kind)>;
def : Pat<(i64 (readcyclecounter)), (MRS 0xdf02)>; // CNTVCT_EL0
def : Pat<(int_aarch64_clrex), (CLREX 15)>;
