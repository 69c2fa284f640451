import type { InvocationTrigger } from "../engine/action-invocations.ts";
import type { UnrecognizedKind } from "../engine/unrecognized-changes.ts";
import type { Json, JsonObject } from "../eval/json.ts";
import type { CauseStep, Prose } from "./finding.ts";

/** The worst first. `move` and `import` are for an instance to which nothing else happens. */
export const RESOURCE_ACTIONS = ["destroy", "replace", "forget", "update", "create", "import", "move"] as const;
export type ResourceAction = (typeof RESOURCE_ACTIONS)[number];

/**
 * Why a change is in the plan.
 *
 * - `change`: an edit of this pull request.
 * - `unapplied`: the base already differs from the state.
 * - `drift`: the real object differs from the state.
 * - `tainted`: the state marks it so.
 */
export const ORIGIN_KINDS = ["change", "unapplied", "drift", "tainted", "unknown"] as const;
export type OriginKind = (typeof ORIGIN_KINDS)[number];

export interface ChangeOrigin {
  readonly origin: OriginKind;
  /** For `change`: the edit. Where lines were only removed, `line` is the one that now stands in their place. */
  readonly file?: string;
  readonly line?: number;
}

/** These stand for a part of a value that is otherwise shown: an item of a list, or a member of a JSON string. */
export const UNKNOWN_PART = "(known after apply)";
export const HIDDEN_PART = "(hidden)";
export const CHANGED_HIDDEN_PART = "(hidden, changed)";

/** The known parts of a value that is wholly or partly unknown until the apply. */
export interface ValuePreview {
  /** Has `${REFERENCE}` for each unknown attribute, and `UNKNOWN_PART` for any other unknown part. */
  readonly value: Json;
  /** Each `REFERENCE` in `value`, such as `aws_sqs_queue.jobs["a"].arn`. */
  readonly references: readonly string[];
}

/** The unchanged attributes that identify a nested block, such as a rule's ports. */
export interface BlockIdentity {
  readonly path: string;
  readonly identity: JsonObject;
}

/** Null is "not set". A value that is absent is hidden, unless it is `unknown`. */
export interface ValueChange {
  readonly before?: Json;
  readonly after?: Json;
  /** The new value is known only after the apply. */
  readonly unknown?: boolean;
  readonly preview?: ValuePreview;
  /** For a hidden, unknown or volatile value: a digest of its tracked source. Absent if the source does not set it. */
  readonly digest?: string;
  /** The new value depends on `plantimestamp()`, `path.cwd` or `abspath()`, so `verify` compares only `digest`. */
  readonly volatile?: boolean;
}

/** It has an origin of its own only where that differs from its resource's. */
export interface AttributeChange extends ValueChange, Partial<ChangeOrigin> {
  /** As in HCL: `tags.Team`, `ingress[0].cidr_blocks`, `labels["app.io/name"]`. */
  readonly path: string;
  readonly forcesReplacement: boolean;
  /** The source does not set it, so its value is the provider's doing. */
  readonly computed?: boolean;
  /** The blocks that contain the attribute, outermost first. */
  readonly blocks?: readonly BlockIdentity[];
}

/** What a plan does to one managed instance. */
export interface ResourceChange extends ChangeOrigin {
  readonly address: string;
  readonly previousAddress?: string;
  readonly action: ResourceAction;
  /** For `replace`: the old object is not destroyed, but leaves the state. */
  readonly forgetsOldObject?: boolean;
  /** plangate does not know this kind of change. `action` is then `destroy` or `replace` if it may lose the object, else `update`. */
  readonly unrecognized?: UnrecognizedKind;
  /** For a replacement: whether the new object is created before the old one is destroyed. Absent in older reports. */
  readonly createsFirst?: boolean;
  /** The plan also imports it. */
  readonly imported?: boolean;
  /** The `id` in its `import` block. */
  readonly importId?: string;
  /** The attribute that names the real object, if that is destroyed, forgotten or imported. */
  readonly identity?: JsonObject;
  /** A digest of the tracked source of the import's `id` or `identity`. */
  readonly importDigest?: string;
  /** A digest of the tracked source of the provisioners that the change runs. */
  readonly provisionerDigest?: string;
  /** For a replacement: the top-level arguments that the source sets, changed or not. */
  readonly argumentNames?: readonly string[];
  /** It is replaced or destroyed, and its type holds data or the config file protects it. */
  readonly holdsData?: boolean;
  /** The steps from the origin to this resource. */
  readonly cause: readonly CauseStep[];
  /** Empty for what is destroyed or forgotten. */
  readonly attributes: readonly AttributeChange[];
  /** Changes between null and `false` or `0`. Providers often treat these as equal, so `attributes` omits them. */
  readonly zeroValueAttributes?: readonly AttributeChange[];
}

/** One invocation of an `action` block. */
export interface ActionInvocation extends ChangeOrigin {
  readonly address: string;
  readonly trigger: InvocationTrigger;
  /** The attributes that its `config` sets, each with its value as `after`. */
  readonly attributes: readonly AttributeChange[];
}

export interface OutputChange extends ValueChange {
  readonly name: string;
  readonly action: "create" | "update" | "destroy";
}

/** A `check` block that fails, or a warning of the engine. Neither stops an apply. */
export interface EngineRemark {
  readonly summary: Prose;
  /** Plain text of any number of lines, with secrets taken out. */
  readonly detail?: string;
  readonly file?: string;
  readonly line?: number;
}

export const losesObject = ({ action }: Pick<ResourceChange, "action">): boolean =>
  action === "replace" || action === "destroy";
