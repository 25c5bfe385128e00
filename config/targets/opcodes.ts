// The built-in targets' own generic opcodes. Nothing imports this file: it only has the compiler check all `G_` names.
import type { Words } from "mirlit/target";

declare module "mirlit/target" {
  interface TargetOpcodes {
    aarch64: Words<`G_ADD_LOW G_AARCH64_PREFETCH G_BSP G_DUP G_DUPLANE8 G_DUPLANE16 G_DUPLANE32 G_DUPLANE64 G_EXT
      G_BIT G_FCMEQZ G_FCMGEZ G_FCMGTZ G_FCMLEZ G_FCMLTZ
      G_FCMEQ G_FCMGE G_FCMGT G_REV16 G_REV32 G_REV64 G_SADDLP G_UADDLP G_SADDLV G_UADDLV G_SDOT G_UDOT G_SITOF G_UITOF
      G_SMULL G_UMULL G_TRN1 G_TRN2 G_UZP1 G_UZP2 G_VASHR G_VLSHR G_ZIP1 G_ZIP2`>;
    riscv: Words<`G_SLLW G_SRLW G_SRAW G_ROLW G_RORW G_DIVW G_DIVUW G_REMUW G_CLZW G_CTZW G_FCVT_W_RV64 G_FCVT_WU_RV64
      G_FCLASS G_READ_VLENB G_VMCLR_VL G_VMSET_VL G_VMV_V_V_VL G_VSLIDEDOWN_VL G_VSLIDEUP_VL G_SPLAT_VECTOR_SPLIT_I64_VL`>;
  }
}
