// Decides which steps of an attribute path a report may show. The keys of a map may be secrets.
import type { AttributePath, Change } from "../../engine/plan.ts";
import { type Json, memberOf } from "../../eval/json.ts";
import { isMapping, isMarked, isSequence, type Value } from "../../eval/value.ts";
import { LABELS } from "../../providers/conventions.ts";
import { isPlainName } from "./identifiers.ts";
import { listObjectsAt } from "./json-paths.ts";
import { getValue, type RevisionSetting, type RevisionSettings } from "./revision-settings.ts";

/** A provider may reorder blocks, so the value at a path with an index is a tuple of all candidates. */
const listCandidates = (value: Value | undefined): readonly Value[] =>
  !value ? [] : value.kind === "tuple" && !isMarked(value) ? value.items.flatMap(listCandidates) : [value];

const isMarkedCollection = (value: Value): boolean => isMarked(value) && isSequence(value);

const SCHEMA_NAME = /^[a-z][a-z\d_]*$/;

/** Returns true if the value of `revision` may be a map with secret keys. */
function mayHaveSecretKeys(revision: RevisionSetting): boolean {
  const { source, setting } = revision;
  const candidates = listCandidates(getValue(revision));
  return (
    candidates.some((value) => isMarked(value) && !("value" in value)) ||
    (candidates.some(({ kind }) => kind === "unknown") && source.mayTakeSecret(setting))
  );
}

/** Returns true if the value of `revision` has `key` from a safe source, or is a block, whose keys are in the schema. */
function hasSafeKey(revision: RevisionSetting, key: string): boolean {
  const mappings = listCandidates(getValue(revision))
    .filter(isMapping)
    .filter((mapping) => !isMarked(mapping));
  return (
    mappings.some(({ isBlock }) => isBlock) ||
    (mappings.some(({ entries }) => entries.has(key)) && !revision.source.hasUntrackedExpression(revision.setting))
  );
}

/** Returns true if `steps[depth]` is an index, a name in the provider's schema, or a map key from a safe source. */
export function isSafeStep(settings: RevisionSettings, change: Change, steps: AttributePath, depth: number): boolean {
  const parentPath = steps.slice(0, depth);
  const [step, parentStep] = [steps[depth], steps[depth - 1]];
  const revisions = settings.listSettings(change, parentPath);
  if (typeof step !== "string") return !listCandidates(getValue(revisions[0])).some(isMarkedCollection);
  if (revisions.some((revision) => hasSafeKey(revision, step))) return true;
  if (
    revisions.some(
      (revision) => mayHaveSecretKeys(revision) || revision.source.hasUntrackedExpression(revision.setting),
    )
  )
    return false;
  const hasKey = (json: Json): boolean =>
    listObjectsAt(json, parentPath).some((parent) => memberOf(parent, step) !== undefined);
  if (hasKey(change.after) || hasKey(change.unknown)) return true;
  // Neither revision produces this key: it comes from an earlier commit, or was added outside Terraform.
  if (typeof parentStep === "number") return SCHEMA_NAME.test(step) && isPlainName(step);
  return LABELS.has(String(parentStep)) && isPlainName(step);
}
