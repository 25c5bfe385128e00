// write-file-atomic ignores a short write, so on a full disk it renames a cut-off file into place.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";

/** Writes the whole file or leaves it as it was. It keeps its mode and owner, and links to it stay links. */
export function replaceFile(path: string, data: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // Renaming over a device such as /dev/stdout would replace the device.
  if (old && !old.isFile()) return writeFileSync(path, data);
  if (old) accessSync(path, constants.W_OK);
  const target = old ? realpathSync.native(path) : path;
  // The name need not be secret, since "wx" follows no link. node:crypto would take milliseconds to load.
  const draft = `${dirname(target)}/.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(draft, data, { flag: "wx", flush: old !== undefined });
    if (old) {
      // Only root may give a file away, and only for root does it matter.
      if (statSync(draft).uid === 0) chownSync(draft, old.uid, old.gid);
      chmodSync(draft, old.mode);
    }
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
