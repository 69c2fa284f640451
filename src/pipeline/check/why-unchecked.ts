import type { Diagnostic } from "../../engine/diagnostics.ts";
import { backendWithoutState, isChecksumMismatch, isLostProcess, isMissingWorkspace } from "../../engine/faults.ts";
import { EngineError } from "../../engine/process.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { ParseError } from "../../hcl/source.ts";
import { code, fileAndLine, type Prose } from "../../report/finding.ts";
import { describeFailure } from "../failure.ts";

/** What kept a root from being checked. */
export function whyUnchecked(error: unknown): Prose {
  if (error instanceof EngineError) return error.message;
  if (error instanceof ParseError || error instanceof OutOfSteps)
    return `${fileAndLine(error.range)}: ${error.message}`;
  return describeFailure(error);
}

const CHECK_ACCESS = "Check the credentials, the backend and the network of this run.";

const mentions =
  (words: RegExp) =>
  ({ summary, detail }: Diagnostic): boolean =>
    words.test(`${summary} ${detail}`);

/** The failures that have another cause than credentials or the network. The first that fits is given. */
const WAYS_OUT: readonly (readonly [fits: (error: Diagnostic) => boolean, wayOut: Prose])[] = [
  [
    isLostProcess,
    "A provider, or a program that it ran, was killed or crashed. If memory ran out, lower `parallelism`; else run the plan yourself to read its report.",
  ],
  [mentions(/no space left/i), "The disk is full. Free some space in the folder for temporary files."],
  [
    mentions(
      /Invalid -var|flag provided but not defined|Failed to parse command-line (flags|options)|Too many command line arguments/,
    ),
    "The engine does not accept one of its options. Check `TF_CLI_ARGS` and the like, in the job and in the config file's `env`.",
  ],
  [
    mentions(/Backend configuration changed|Backend initialization required|approval for state migration/),
    "The backend is not the one that this folder's `.terraform` or local state was made for, and a check never migrates a state. Run `init` there yourself, or remove `.terraform` and set `backend-config`.",
  ],
  [
    (error) => backendWithoutState(error) !== undefined,
    "The backend has no state there yet, and a check never makes one. Run `init` once in that root with a role that may write.",
  ],
  [
    isMissingWorkspace,
    "The workspace does not exist, or this run may not see it, and plangate never creates one. Create it, or name another with `workspace`.",
  ],
  [
    isChecksumMismatch,
    "A provider does not match the lock file. If that was made on another platform, add this one with `providers lock -platform`.",
  ],
  [
    mentions(
      /Unable to compute static value|Unable to use variable in static context|Failed to request input from user/,
    ),
    "`init` needs the value of a variable. Give it with `var-file` or `variables`.",
  ],
  [
    mentions(/Value for undeclared variable/),
    "The root does not declare a variable that it is given. Check the name in `variables` or `--var`, and in the config file set it only under the `roots` that declare it.",
  ],
  [
    mentions(/state snapshot was created by|Unsupported state file format/i),
    "This engine cannot read the state. Use the engine that wrote it, at that version or a later one.",
  ],
];

/** An error that is no fault of the source, with what can be done about it. */
export function describeOutage(command: string, error: Diagnostic, likelyCause?: Prose): Prose {
  const wayOut = likelyCause ?? WAYS_OUT.find(([fits]) => fits(error))?.[1] ?? CHECK_ACCESS;
  return `${code(command)} failed with ${code(error.summary)}. ${wayOut}`;
}
