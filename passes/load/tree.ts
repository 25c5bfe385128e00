// What a source tree says outside its .td files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathFrom, readSource } from "../../support/files.ts";
import { FIRST_OPCODES, OLDEST_RELEASE, type Release } from "../target/releases.ts";

/** From an `include` folder: the file of an installed LLVM, that of a source tree since 19, and that of an older tree. */
const VERSION_FILES = ["llvm/Config/llvm-config.h", "../../cmake/Modules/LLVMVersion.cmake", "../CMakeLists.txt"];
const OPCODES_FILE = "llvm/Target/GenericOpcodes.td";

/** Undefined if no folder has LLVM's own headers. */
export function releaseOfHeaders(includeDirs: readonly string[]): Release | undefined {
  const folder = includeDirs.find((each) => existsSync(join(each, OPCODES_FILE)));
  if (folder === undefined) return undefined;
  for (const name of VERSION_FILES) {
    if (!existsSync(pathFrom(folder, name))) continue;
    const stated = /^\s*(?:#define |set\()LLVM_VERSION_MAJOR +(\d+)/m.exec(readSource(name, folder).text);
    if (stated) return Number(stated[1]);
  }
  const { text } = readSource(OPCODES_FILE, folder);
  return FIRST_OPCODES.find(([, opcode]) => new RegExp(`\\bdef\\s+${opcode}\\b`).test(text))?.[0] ?? OLDEST_RELEASE - 1;
}

/** Whether the target's build gives its GlobalISel emitter `-gisel-extended-llt`. */
export function buildsWithTypeKinds(targetFolder: string): boolean {
  if (!existsSync(join(targetFolder, "CMakeLists.txt"))) return false;
  const commands = readSource("CMakeLists.txt", targetFolder).text.replaceAll(/#.*/g, "").split(")");
  return commands.some((each) => /-gen-global-isel(?!-)/.test(each) && /-gisel-extended-llt(?![\w=-])/.test(each));
}
