export { VERSION } from "../support/package.ts";
