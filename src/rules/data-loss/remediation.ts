import { listRotationArguments } from "../../analysis/changes/regenerated-secrets.ts";
import { hasFeature } from "../../engine/language-features.ts";
import { code, type Prose } from "../../report/finding.ts";
import type { DataLoss } from "../loss.ts";
import type { LossGroup } from "./describe.ts";

function describeKeepingSecret({ type, resource }: DataLoss): Prose {
  if (resource.action === "destroy")
    return "To keep the secret, undo this edit, or add a `moved` block and keep the secret's arguments.";
  const [argument] = listRotationArguments(type);
  const rotation = argument === undefined ? "use `replace_triggered_by`" : `change its ${code(argument)}`;
  return `To keep the secret, undo this edit, or add the changed argument to \`ignore_changes\`. To rotate it, ${rotation}.`;
}

function describeUndoingEdit(losses: LossGroup): Prose {
  const [{ kind, engine }] = losses;
  if (kind === "regenerate") return describeKeepingSecret(losses[0]);
  const sentences = ["To keep the data, undo this edit."];
  if (losses.some((loss) => loss.kind === "destroy") && hasFeature(engine, "movedBlock"))
    sentences.push("If the resource only has a new address, add a `moved` block.");
  // The engine rejects a `removed` block that names an instance key, or a resource that is still declared.
  if (losses.every(({ isDeclared }) => !isDeclared) && hasFeature(engine, "removedBlockLifecycle"))
    sentences.push("To keep the object without managing it, add a `removed` block with `destroy = false`.");
  return sentences.join(" ");
}

/** Describes how to prevent `losses`. */
export function describePrevention(losses: LossGroup): Prose {
  const [{ kind, origin, resource }] = losses;
  if (kind === "deposed")
    return "No edit keeps a deposed object. If the current object lacks any of its data, copy that data before the next apply.";
  switch (origin.origin) {
    case "change":
      return describeUndoingEdit(losses);
    case "tainted":
      return `If the object is healthy, use ${code("terraform untaint")} on ${code(resource.address)}, or on the tainted resource that it depends on.`;
    case "drift":
      return "To keep the data, undo what was changed outside Terraform, or write that change into the source.";
    case "unapplied":
      return "To keep the data, revert the earlier change in the source.";
    case "unknown":
      return "To keep the data, run the plan to see what causes this, and undo that.";
  }
}

/** Describes how to acknowledge `losses`. */
export function describeAcknowledgement(losses: LossGroup): Prose {
  const [first] = losses;
  if (first.isProtected)
    return "The config file protects it, so only the accept label acknowledges the loss. Outside GitHub, first merge a change that takes it out of `protect`.";
  const comment = code(`# plangate:ignore data-loss ${first.resource.address} REASON`);
  const forOthers = losses.length > 1 ? ", and one for each other address" : "";
  return `If the loss is intended, add the comment ${comment} anywhere in the root module${forOthers}. On GitHub, the accept label works too.`;
}
