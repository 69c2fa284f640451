import type { Address } from "../../modules/address.ts";
import { FIXED_ATTRIBUTES, LABELS } from "../../providers/conventions.ts";
import {
  COMPUTING_READS,
  GENERATED_SECRETS,
  PROGRAM_READS,
  PROVIDERS_WITH_SEPARATE_SERVICES,
  SECRET_TYPES,
} from "../../providers/index.ts";
import { providerNameOf } from "../../providers/type-patterns.ts";
import { isCredentialName } from "./secret-names.ts";

/** A cloud's object has ids and addresses of its own. Any other result may be made from the arguments, as a template's is. */
export const makesResultFromArguments = (type: string): boolean =>
  COMPUTING_READS.test(type) || PROGRAM_READS.test(type) || !PROVIDERS_WITH_SEPARATE_SERVICES.has(providerNameOf(type));

/**
 * Whether a resource's type or name makes an attribute a secret: older engines mark nothing, and none marks a
 * `random_string`. A cloud's secret has a name, an id and tags that are harmless.
 */
export function isSecretByType({ type, name }: Pick<Address, "type" | "name">, attribute: string | undefined): boolean {
  const isOwnResult = makesResultFromArguments(type);
  if (GENERATED_SECRETS.test(`${type}.${attribute ?? "id"}`)) return true;
  if (
    !SECRET_TYPES.test(type) &&
    !/secret|passw|token|private_key/.test(type) &&
    !(isOwnResult && isCredentialName(name))
  )
    return false;
  const isMetadataAttribute =
    attribute !== undefined &&
    (FIXED_ATTRIBUTES.has(attribute) || LABELS.has(attribute) || /^(metadata|ids|arns|names)$/.test(attribute));
  return !isMetadataAttribute || (attribute === "id" && isOwnResult);
}
