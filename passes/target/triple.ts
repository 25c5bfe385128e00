import { memoized } from "../../support/memoized.ts";

export interface Triple {
  /** As it was given. */
  readonly text: string;
  /** The first component as written: `arm64`, `thumbv7m`, `riscv32`. Only `arm64eb` is renamed, to `aarch64_be`. */
  readonly architecture: string;
  readonly vendor: string;
  /** Without its version: `linux`, `darwin`, `ios`, `windows`, `amdhsa`, or `unknown`. */
  readonly os: string;
  /** `17.0` for `ios17.0`; empty if there is none. */
  readonly osVersion: string;
  /** `gnu`, `gnueabihf`, `msvc`, `android21`, or `unknown`. */
  readonly environment: string;
  readonly objectFormat: "elf" | "macho" | "coff" | "xcoff" | "goff" | "wasm" | "spirv";
  readonly isDarwin: boolean;
}

const VENDOR = /^(apple|pc|scei|sie|fsl|ibm|img|mti|nvidia|csr|amd|mesa|suse|oe|intel|meta)$/;
const DARWIN = "darwin|macosx|macos|ios|tvos|watchos|xros|visionos|bridgeos|driverkit";
const OS = new RegExp(
  `^(${DARWIN}|linux|windows|win32|mingw32|cygwin|uefi|freebsd|netbsd|openbsd|dragonfly|kfreebsd|solaris|fuchsia|haiku|hurd|rtems|nacl|aix|zos|cuda|nvcl|amdhsa|amdpal|mesa3d|ps4|ps5|elfiamcu|wasi|emscripten|vulkan|liteos|serenity|hermit|managarm)(.*)$`,
);
const ENVIRONMENT =
  /^(eabi|gnu|musl|android|msvc|itanium|cygnus|coreclr|simulator|macabi|ohos|code16|opencl|pauthtest|llvm)/;
const OBJECT_FORMAT = /(xcoff|coff|elf|goff|macho|wasm|spirv)$/;
const WINDOWS_ENVIRONMENTS: Readonly<Record<string, string>> = {
  windows: "msvc",
  win32: "msvc",
  mingw32: "gnu",
  cygwin: "cygnus",
};

/** Each component after the first is recognized wherever it stands, so `aarch64-linux-gnu` needs no vendor. */
export const parseTriple = memoized((text: string): Triple => {
  const [first, ...rest] = text.split("-");
  const architecture = first === "arm64eb" ? "aarch64_be" : first;
  const system = rest.map((part) => OS.exec(part)).find((match) => match);
  const windowsEnvironment: string | undefined = WINDOWS_ENVIRONMENTS[system?.[1] ?? ""];
  const os = windowsEnvironment ? "windows" : (system?.[1] ?? "unknown");
  const isDarwin = DARWIN.split("|").includes(os);
  const namedFormat = OBJECT_FORMAT.exec(rest.at(-1) ?? "")?.[1] as Triple["objectFormat"] | undefined;
  return {
    text,
    architecture,
    vendor: rest.find((part) => VENDOR.test(part)) ?? "unknown",
    os,
    osVersion: system?.[2] ?? "",
    environment: rest.find((part) => ENVIRONMENT.test(part)) ?? windowsEnvironment ?? "unknown",
    objectFormat: namedFormat ?? (isDarwin ? "macho" : defaultObjectFormat(architecture, os)),
    isDarwin,
  };
});

function defaultObjectFormat(architecture: string, os: string): Triple["objectFormat"] {
  if (os === "windows" || os === "uefi") return "coff";
  if (os === "aix") return "xcoff";
  if (os === "zos") return "goff";
  if (architecture.startsWith("wasm")) return "wasm";
  return architecture.startsWith("spirv") ? "spirv" : "elf";
}
