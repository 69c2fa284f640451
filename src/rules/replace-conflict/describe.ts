import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { blockAddress } from "../../modules/address.ts";
import { addressOf, ownedRange } from "../../modules/tree.ts";
import { type CauseStep, code, type Prose, stepAt } from "../../report/finding.ts";
import { either, names } from "../../report/phrases.ts";
import type { AnalyzedChange, DraftFinding } from "../rule.ts";
import type { LifecycleSource } from "./lifecycle-sources.ts";
import type { NameConflict } from "./name-conflict.ts";

export interface ConflictingReplacement extends AnalyzedChange, NameConflict {
  /** Empty if the setting comes from the state, as from a dependent that this plan destroys. */
  readonly sources: readonly LifecycleSource[];
}

const CONSEQUENCES: Readonly<Record<NameConflict["outcome"], Prose>> = {
  "create-fails": "The name must be unique, so the apply fails.",
  "object-deleted":
    "Both are the same file or remote object, so destroying the old one deletes the new one, and the apply can still report success.",
  unknown: "If the name must be unique, the apply fails or deletes the new object.",
};

function describeInheritance(blocks: ReadonlySet<string>, sources: readonly LifecycleSource[]): Prose {
  const dependents = sources.map(addressOf).filter((address) => !blocks.has(address));
  if (sources.length === 0) return " The setting is inherited from a dependent resource.";
  return dependents.length === 0
    ? ""
    : ` The setting is inherited from the dependent ${either(dependents.length, "resource", "resources")} ${names(dependents)}.`;
}

function describeRemedy(attributes: Prose, sources: readonly LifecycleSource[]): Prose {
  const rename = `Give the new object another ${attributes}, for example with a suffix that changes with each replacement.`;
  if (sources.length === 0) return `${rename} Or first apply the removal of the dependent resource on its own.`;
  if (sources.some(({ node }) => node.downloaded)) return rename;
  const allSources = sources.map((source) => code(addressOf(source))).join(", ");
  return `${rename} Or remove \`create_before_destroy\` from ${allSources}, so that the old object is destroyed first.`;
}

const buildSourceStep = (source: LifecycleSource): CauseStep =>
  stepAt(ownedRange(source.node, source.argument), `${code(addressOf(source))} sets \`create_before_destroy\`.`);

/** Builds one finding for `replacements`, which have the same cause and outcome. */
export function buildFinding(
  replacements: readonly [ConflictingReplacement, ...ConflictingReplacement[]],
): DraftFinding {
  const [{ resource, declaredAt, change, outcome }] = replacements;
  const blocks = new Set(replacements.map((replacement) => blockAddress(replacement.change.address)));
  const addresses = names(replacements.map((replacement) => replacement.resource.address));
  const attributes = names(replacements.map(({ attribute }) => attribute));
  const sourceLists = new Set(replacements.map((replacement) => replacement.sources));
  const sources = [...new Map([...sourceLists].flat().map((source) => [addressOf(source), source])).values()];
  return {
    severity: outcome === "unknown" ? "notice" : "error",
    ...locateFinding(resource, declaredAt),
    title:
      resource.origin === "change"
        ? `replaces ${addresses} with the same ${attributes}, before the old object is destroyed`
        : `declares ${addresses}, whose replacement has the same ${attributes}`,
    message: `${addresses} ${either(replacements.length, "is", "are")} replaced with \`create_before_destroy\`, so the new object is created while the old one has the same ${attributes}. ${CONSEQUENCES[outcome]}${describeInheritance(blocks, sources)}`,
    subject: blockAddress(change.address),
    cause: [...resource.cause, ...sources.slice(0, 1).map(buildSourceStep)],
    // The conflict does not cause the replacement. Listing it here would suppress its `data-loss` finding.
    impact: [],
    fix: { description: describeRemedy(attributes, sources) },
  };
}
