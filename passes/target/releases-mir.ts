export const MIR_TRAITS = {
  /** SUBREG_TO_REG starts with an immediate, which states the other bits. */
  subregToRegImmediate: { until: 22 },
};
