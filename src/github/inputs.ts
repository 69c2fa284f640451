import * as z from "zod/mini";
import { type InputReader, readInputs } from "../settings/inputs.ts";
import { flag, lines, oneOf, text, wholeNumber } from "../settings/setting-kinds.ts";

const MAX_MATRIX_JOBS = 256;
const MAX_LABEL_LENGTH = 100;

const schema = z.object({
  mode: z._default(oneOf(["check", "scan", "roots", "shard", "merge", "verify"]), "check"),
  "working-directory": z._default(lines, []),
  "pr-number": z.optional(wholeNumber(1)),
  "accept-label": z._default(text, "plangate:accept"),
  comment: z._default(oneOf(["always", "on-findings", "never"]), "always"),
  suggestions: z._default(flag, true),
  "cache-providers": z._default(flag, true),
  label: z.optional(
    text.check(
      z.maxLength(MAX_LABEL_LENGTH, `must be at most ${MAX_LABEL_LENGTH} characters long.`),
      z.regex(/^\P{Cc}*$/u, "must be one line."),
    ),
  ),
  shards: z._default(
    wholeNumber(1).check(z.lte(MAX_MATRIX_JOBS, `must be at most ${MAX_MATRIX_JOBS}, the size of a matrix.`)),
    4,
  ),
  reports: z.optional(text),
});

/** The inputs that the CLI does not share. */
export type ActionInputs = Readonly<z.infer<typeof schema>>;

export const ACTION_INPUT_NAMES: readonly string[] = Object.keys(schema.shape);

/** Throws a `Refusal`. */
export const parseActionInputs = (read: InputReader): ActionInputs => readInputs(schema, read);

/** Of a sharded check, only the merge has the whole result. */
export const isPosted = ({ mode }: ActionInputs): boolean => mode !== "roots" && mode !== "shard";

/** Names the check, and tells this run's comment from those of other runs on the same pull request. */
export const checkName = ({ mode, label }: ActionInputs): string =>
  (mode === "scan" ? "plangate/scan" : "plangate") + (label === undefined ? "" : ` (${label})`);
