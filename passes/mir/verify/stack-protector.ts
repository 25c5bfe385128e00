import type { ErrorReporter } from "./errors.ts";

/** Once the frame is laid out, the guard must lie above every variable, or an overflow would miss it. */
export function verifyStackProtector(errors: ErrorReporter): void {
  const { frame, module } = errors.fn;
  if (!module.dialect.has("verifiesStackProtector")) return;
  if (frame.stackProtector === undefined || frame.info.stackSize === 0) return;
  const guard = frame.object(frame.stackProtector);
  const variables = frame.objects.filter(
    (each) => each !== guard && each.type === "default" && each.stackId === "default",
  );
  const culprit = variables.find(({ offset, size }) => offset + size > guard.offset);
  if (!culprit) return;
  errors.inFunction(
    culprit.offset < guard.offset + guard.size
      ? "Stack protector overlaps with another stack object"
      : "Stack protector is not the top-most object on the stack",
  );
}
