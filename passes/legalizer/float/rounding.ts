// Rounding to a whole number, in terms of other ways to round.
import type { Opcode } from "../../target/opcode-names.ts";
import { withElementBits } from "../../target/types.ts";
import { becoming, type Family, family, type Handler, replacing } from "../family.ts";

/** Halves round away from zero. */
const lowerRound = replacing(({ build, typeOf }, [result, value], { instruction }) => {
  const { flags } = instruction;
  const type = typeOf(result);
  const whole = build.value("G_INTRINSIC_TRUNC", type, [value], flags);
  const fraction = build.value("G_FABS", type, [build.value("G_FSUB", type, [value, whole], flags)], flags);
  const roundsAway = build.fcmp("oge", withElementBits(type, 1), fraction, build.floatConstant(type, 0.5), flags);
  const step = build.select(type, roundsAway, build.floatConstant(type, 1), build.floatConstant(type, 0));
  build.value("G_FADD", result, [whole, build.value("G_FCOPYSIGN", type, [step, value])], flags);
});

/** It selects, because adding zero to the whole part would turn -0.0 into 0.0. */
const lowerFloor = replacing(({ build, typeOf }, [result, value], { instruction }) => {
  const { flags } = instruction;
  const type = typeOf(result);
  const whole = build.value("G_INTRINSIC_TRUNC", type, [value], flags);
  const wasRaised = build.fcmp("olt", withElementBits(type, 1), value, whole, flags);
  build.select(result, wasRaised, build.value("G_FADD", type, [whole, build.floatConstant(type, -1)], flags), whole);
});

function convertingAfter(rounding: Opcode): Handler {
  return replacing(({ build, typeOf }, [result, value]) => {
    build.value("G_FPTOSI", result, [build.value(rounding, typeOf(value), [value])]);
  });
}

export const ROUNDING: Family = family({
  lower: {
    G_INTRINSIC_ROUND: lowerRound,
    G_FFLOOR: lowerFloor,
    // Code that is not strict runs in the default rounding mode.
    G_FRINT: becoming("G_INTRINSIC_ROUNDEVEN"),
    "G_LROUND G_LLROUND": convertingAfter("G_INTRINSIC_ROUND"),
    "G_INTRINSIC_LRINT G_INTRINSIC_LLRINT": convertingAfter("G_FRINT"),
  },
});
