import { ADVICE_ON_PATTERN, collectionName, describeFault, lengthOf } from "../../analysis/lookups/faults.ts";
import { collectionOf } from "../../analysis/lookups/syntax.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { isSensitiveOperand } from "../../analysis/sensitivity/diagnostics.ts";
import type { FailedLookup } from "../../eval/scope.ts";
import { usesName } from "../../hcl/queries.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { markSecret, typeOf } from "../../eval/value.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { formatKey, type InstanceKey } from "../../modules/address.ts";
import { getDependencyGraph, reachesResource } from "../../modules/dependency-graph.ts";
import { createReferenceNodes } from "../../modules/graph-nodes.ts";
import { referencesOfValue } from "../../modules/declaration-references.ts";
import type { ModuleCall, Resource } from "../../modules/module.ts";
import { addressOf, type Located } from "../../modules/tree.ts";
import { type CauseStep, code, type Prose, stepAt } from "../../report/finding.ts";
import { counted, names, snippet } from "../../report/phrases.ts";
import { hiddenCauseOf } from "./hidden-causes.ts";
import type { BrokenLookup } from "./reported-lookup.ts";

export interface Explanation {
  readonly reason: Prose;
  readonly advice: Prose;
  readonly cause: readonly CauseStep[];
}

/** The blocks with `count` or `for_each` from which a collection is made, the nearest first. */
function repeatedBehind({ owner, node }: BrokenLookup): Located<Resource | ModuleCall>[] {
  if (!owner) return [];
  const references = referencesOfValue(collectionOf(node));
  const direct = references.flatMap(({ id }) => {
    const declaration = owner.node.module.declarations.get(id);
    return declaration ? [{ node: owner.node, declaration }] : [];
  });
  const reached = getDependencyGraph(owner.node).findUpstreamDeclarations(
    createReferenceNodes(owner.node, references),
    { edges: "reference", stopAt: reachesResource },
  );
  return [...direct, ...reached].flatMap(({ node: at, declaration }) =>
    (declaration.kind === "resource" || declaration.kind === "module") && (declaration.count ?? declaration.forEach)
      ? [{ node: at, declaration }]
      : [],
  );
}

function adviceFor(node: Expression, { fault, collection, tried }: FailedLookup): Prose {
  if (tried) return "End `try` with a value that cannot fail.";
  switch (fault) {
    case "out-of-range":
    case "empty":
      if (lengthOf(collection) === 0 && collection.kind !== "unknown")
        return "Guard the lookup with the condition that fills the collection, or use `one()` on a splat.";
      return usesName(node, "count.index")
        ? "Add the missing items, or let the length of this list set the count."
        : "Add the missing items, or pick an index that is there. The first is 0.";
    case "missing-key":
    case "not-found":
      return "Add that key, or look up only the keys that are there.";
    case "null-collection":
      return "Give it a value, or guard the lookup with `!= null`.";
    case "not-indexable":
      return typeOf(collection).kind === "set"
        ? "Make it a list, or order it with `sort()` before the lookup."
        : "Check the type of the value.";
    case "too-many":
      return "Pick the item that is meant, or keep the list to one.";
    case "unequal-lengths":
      return "Make the keys and the values from the same collection.";
    case "bad-range":
      return "Bound the slice with `min()` and `length()`.";
    case "no-match":
      return ADVICE_ON_PATTERN;
    case "bad-key":
      return "Give a list a whole number from 0, and a map a key that is not null.";
  }
}

const keysIn = (id: string, keys: readonly InstanceKey[]): Prose => names(keys.map((key) => id + formatKey(key)));

/** Explains a lookup of an instance that the source declares, but that the engine does not find in the state. */
function explainByState(root: PlannedRoot, block: Located<Resource | ModuleCall>): Explanation | undefined {
  const { node, declaration } = block;
  const [module] = root.planned.instancesOf(node);
  const wanted = module && root.planned.expansion(module, declaration).value.repetitions?.map(({ key }) => key);
  if (!module || !wanted?.length) return undefined;
  const id = module.prefix + declaration.id;
  const missing = wanted.filter((key) => !root.storedKeys(id).has(key));
  const place = declaration.count ?? declaration.forEach ?? declaration.syntax;
  const later = "Terraform 0.14 and later, and OpenTofu, plan this without an error.";
  return missing.length > 0
    ? {
        reason: `${keysIn(id, missing)} ${missing.length === 1 ? "is" : "are"} not in the state yet, and this engine looks only at the instances of ${code(id)} that are`,
        advice: `Apply ${code(id)} first with \`-target\`. ${later}`,
        cause: [stepAt(place, `${code(id)} gains ${keysIn("", missing)}, which the state lacks.`)],
      }
    : {
        reason: `The source and the stored state both have the instance of ${code(id)} that it asks for, so it was deleted outside Terraform and the refresh dropped it`,
        advice: `Create it again with \`-target\` on ${code(id)}. ${later}`,
        cause: [stepAt(place, `${code(id)} should have ${counted(wanted.length, "instance")}, but one is gone.`)],
      };
}

export function explainLookup(root: PlannedRoot, broken: BrokenLookup): Explanation {
  const plain = explainFault(root, broken);
  const [failure] = broken.failures;
  const lacksItem = !failure?.lookup || ["missing-key", "out-of-range", "empty"].includes(failure.lookup.fault);
  // A module that is called several times fails in one of its calls.
  const owner = broken.owner && { ...broken.owner, node: failure?.module.node ?? broken.owner.node };
  const hidden = owner && !failure?.within ? hiddenCauseOf(root, broken.node, owner, lacksItem) : undefined;
  if (!hidden) return plain;
  return {
    reason: `${plain.reason}. ${hidden.because}`.slice(0, -1),
    advice: hidden.advice ?? plain.advice,
    cause: [...(hidden.step ? [hidden.step] : []), ...plain.cause],
  };
}

function explainFault(root: PlannedRoot, broken: BrokenLookup): Explanation {
  const {
    node,
    owner,
    failures: [failure],
  } = broken;
  const name = collectionName(node);
  const [repeated] = repeatedBehind(broken);
  if (!failure?.lookup) {
    const isKnownAbsent = repeated && explainByState(root, repeated);
    return (
      isKnownAbsent ?? {
        reason: `The engine finds no such item in ${name}`,
        advice: "Check the key against what the collection holds, or guard the lookup.",
        cause: [],
      }
    );
  }
  const { key } = failure.lookup;
  const markedKey =
    key && markSecret(key, isSensitiveOperand(root, owner && { ...owner, node: failure.module.node }, key));
  const reason = describeFault(node, { ...failure.lookup, key: markedKey }).replace(/^[a-z]/, (first) =>
    first.toUpperCase(),
  );
  const advice = broken.isTrigger
    ? "Name the whole resource in `replace_triggered_by`, or give this block the condition of that instance."
    : adviceFor(node, failure.lookup);
  const cause: CauseStep[] = [];
  let because = "";
  const repetition = repeated && (repeated.declaration.count ?? repeated.declaration.forEach);
  if (repeated && repetition) {
    const { collection } = failure.lookup;
    const isZero = lengthOf(collection) === 0 && collection.kind !== "unknown";
    because = isZero
      ? ` ${snippet(serializeSyntax(repetition))} gives ${code(repeated.declaration.id)} no instance.`
      : "";
    cause.push(
      stepAt(repetition, `${snippet(serializeSyntax(repetition))} sets the instances of ${code(addressOf(repeated))}.`),
    );
  }
  const own =
    owner && "count" in owner.declaration ? (owner.declaration.count ?? owner.declaration.forEach) : undefined;
  if (own && usesName(node, "count.index", "each")) {
    because ||= ` ${snippet(serializeSyntax(own))} asks for more than ${name} has.`;
    cause.push(
      stepAt(
        own,
        `${snippet(serializeSyntax(own))} asks for ${names(broken.failures.map(({ instance }) => instance))}.`,
      ),
    );
  }
  if (failure.within) cause.push(stepAt(failure.within, "`templatefile` passes the values in."));
  return { reason: `${reason}.${because}`.slice(0, -1), advice, cause };
}
