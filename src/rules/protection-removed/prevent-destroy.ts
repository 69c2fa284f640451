// `prevent_destroy` is in no plan, so it is compared in the source.
import { placeOfRemoved } from "../../analysis/base-diff/source-edit.ts";
import { findDataEvidence } from "../../analysis/changes/holds-data.ts";
import { addressInBase } from "../../analysis/changes/index.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Change } from "../../engine/plan.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import { toJson } from "../../eval/json.ts";
import { constantScope } from "../../eval/scope.ts";
import type { Attribute } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import type { Address } from "../../modules/address.ts";
import type { Resource } from "../../modules/module.ts";
import { addressOf, type Located, ownedRange } from "../../modules/tree.ts";
import { type Place, startOf } from "../../report/finding.ts";
import type { LostSafeguard } from "./lost-safeguard.ts";

const findPreventDestroy = ({ declaration: { lifecycle } }: Located<Resource>): Attribute | undefined =>
  lifecycle && attributeOf(lifecycle, "prevent_destroy");

/** OpenTofu accepts an expression in `argument`, so it is evaluated in the module of `address`. */
function isEnabled(argument: Attribute | undefined, evaluation: Evaluation, address: Address): boolean {
  if (!argument) return false;
  const module = evaluation.moduleAt(address.module);
  const value = toJson(evaluate(argument.value, module ? evaluation.scope(module) : constantScope()));
  return value === true || value === "true";
}

function locateEdit(head: Located<Resource>, base: Located<Resource>, baseArgument: Attribute): Place {
  const { syntax } = head.declaration;
  const headArgument = findPreventDestroy(head);
  const isSameBlock = addressOf(head) === addressOf(base) && syntax.file.path === baseArgument.file.path;
  if (!headArgument && isSameBlock && !head.node.downloaded) return placeOfRemoved(baseArgument, syntax.file);
  return startOf(ownedRange(head.node, headArgument ?? syntax));
}

function locateDeletion({ facts }: PlannedRoot, base: Located<Resource>): Place {
  const range = ownedRange(base.node, base.declaration.syntax);
  return placeOfRemoved(range, facts.head.sources.read(range.file.path));
}

/** Returns the loss of `prevent_destroy` if `change` is of an instance that is in the state. */
export function findPreventDestroyLoss(root: PlannedRoot, change: Change): LostSafeguard | undefined {
  const { earlier, facts } = root;
  if (!facts.base || !earlier || change.imports || !["no-op", "update", "replace", "destroy"].includes(change.action))
    return undefined;
  // `data-loss` reports this destroy, and a warning beside it would add nothing.
  if (change.action === "destroy" && findDataEvidence(change) !== undefined) return undefined;
  const baseAddress = addressInBase(root, change);
  const [base, head] = [root.blockOf(baseAddress, facts.base.tree), root.blockOf(change.address)];
  const baseArgument = base && findPreventDestroy(base);
  if (!baseArgument || !isEnabled(baseArgument, earlier, baseAddress)) return undefined;
  if (isEnabled(head && findPreventDestroy(head), root.unapplied, change.address)) return undefined;
  return {
    change,
    attribute: "lifecycle.prevent_destroy",
    description: change.action === "destroy" ? "lose `prevent_destroy`, and be destroyed" : "lose `prevent_destroy`",
    isUnknown: false,
    origin: "change",
    location: head ? locateEdit(head, base, baseArgument) : locateDeletion(root, base),
    cause: [],
  };
}
