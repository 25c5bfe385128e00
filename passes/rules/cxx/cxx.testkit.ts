import { parseTriple } from "../../target/triple.ts";

const feature = (name, field, value = "true", implies = []) => ({ name, recordName: name, field, value, implies });

export const FEATURES = [
  feature("fp", "HasFP"),
  feature("simd", "HasSIMD", "true", ["fp"]),
  feature("no-div", "HasDiv", "false"),
  feature("v1", "Version", "V1"),
  feature("v2", "Version", "V2"),
];

export const situation = (features = [], rest = {}) => ({
  subtarget: { triple: parseTriple("toy-linux"), has: (name) => features.includes(name) },
  ...rest,
});
