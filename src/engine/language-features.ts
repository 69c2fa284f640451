import { type EngineVersion, isAtLeast } from "./version.ts";

/** The first version of each engine that accepts a feature. */
const FIRST_VERSIONS = {
  movedBlock: { Terraform: "1.1.0", OpenTofu: "1.6.0" },
  /** A `moved` block with an address inside a downloaded module. */
  crossPackageMove: { Terraform: "1.3.0", OpenTofu: "1.6.0" },
  importBlock: { Terraform: "1.5.0", OpenTofu: "1.6.0" },
  removedBlock: { Terraform: "1.7.0", OpenTofu: "1.7.0" },
  /** Without `lifecycle`, a `removed` block of OpenTofu always keeps the object. */
  removedBlockLifecycle: { Terraform: "1.7.0", OpenTofu: "1.10.0" },
} as const;

/** Returns true if `engine` accepts `feature`. An undefined `engine`, as in a scan, counts as the latest version. */
export const hasFeature = (engine: EngineVersion | undefined, feature: keyof typeof FIRST_VERSIONS): boolean =>
  engine === undefined || isAtLeast(engine, FIRST_VERSIONS[feature][engine.name]);
