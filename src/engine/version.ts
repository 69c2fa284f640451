import coerce from "semver/functions/coerce.js";
import gte from "semver/functions/gte.js";

export interface EngineVersion {
  readonly name: "Terraform" | "OpenTofu";
  readonly version: string;
}

/** A prerelease counts as its release. */
export const isAtLeast = ({ version }: EngineVersion, least: string): boolean => gte(coerce(version) ?? version, least);
