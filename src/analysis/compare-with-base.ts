import { fingerprint } from "../eval/equality.ts";
import type { Evaluation } from "../eval/evaluation.ts";
import { serializeSyntax } from "../hcl/serialize.ts";
import type { Attribute, Block } from "../hcl/syntax.ts";
import { argumentsWritten } from "../hcl/walk.ts";
import type { Address } from "../modules/address.ts";
import type { Located } from "../modules/tree.ts";
import { placeIn, type PlannedRoot } from "./planned-root.ts";

/** Returns `syntax` and all the arguments and blocks nested in it. */
const collectArguments = (syntax: Attribute | Block): (Attribute | Block)[] =>
  "blocks" in syntax ? [syntax, ...argumentsWritten(syntax).flatMap(collectArguments)] : [syntax];

/** Whether the pull request wrote a piece of a declaration. Undefined if there is no base to compare with. */
export function isIntroduced(root: PlannedRoot, owner: Located, piece: Attribute | Block): boolean | undefined {
  if (!root.facts.base) return undefined;
  const earlier = root.inBase(owner)?.declaration.syntax;
  const serialized = serializeSyntax(piece);
  return !earlier || !collectArguments(earlier).some((argument) => serializeSyntax(argument) === serialized);
}

/** An instance's block and evaluated arguments, as text to compare. Undefined if the source has no such instance. */
function configurationIn(evaluation: Evaluation, address: Address): string | undefined {
  const placed = placeIn(evaluation, address);
  if (!placed) return undefined;
  const { module, resource, each } = placed;
  const exists = evaluation.expansion(module, resource).value.repetitions?.includes(each);
  return exists
    ? serializeSyntax(resource.syntax) + fingerprint(evaluation.argumentsOf(module, resource, each.key).value)
    : undefined;
}

/**
 * Whether the base configures an instance as the head does, so that the instance's change is not the pull request's.
 */
export const isConfiguredAsInBase = ({ earlier, unapplied }: PlannedRoot, address: Address): boolean =>
  earlier !== undefined && configurationIn(earlier, address) === configurationIn(unapplied, address);
