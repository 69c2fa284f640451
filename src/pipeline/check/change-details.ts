// What a report shows of a change besides its old and new values.
import {
  type ChangedPart,
  type EnclosingBlock,
  listZeroValueParts,
  pathText,
} from "../../analysis/changes/attributes.ts";
import { listBlockIdentityParts, listObjectNameParts } from "../../analysis/changes/identities.ts";
import type { ListedChange } from "../../analysis/changes/listing.ts";
import { argumentAt } from "../../analysis/changes/argument-at.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { getSensitivityAnalysis } from "../../analysis/sensitivity/index.ts";
import { SafePreviews } from "../../analysis/sensitivity/previews.ts";
import type { Change, PlannedOutput } from "../../engine/plan.ts";
import type { Json, JsonObject } from "../../eval/json.ts";
import type { SafeValues } from "../../analysis/sensitivity/safe-values.ts";
import type {
  AttributeChange,
  BlockIdentity,
  ResourceChange,
  ValueChange,
  ValuePreview,
} from "../../report/resource-change.ts";

export interface ChangeDetails {
  readonly resource: Pick<ResourceChange, "identity" | "importId" | "zeroValueAttributes">;
  /** One for each part of the change, in order. */
  readonly attributes: readonly Pick<AttributeChange, "preview" | "blocks">[];
}

type PreviewField = Pick<ValueChange, "preview">;

const createPreviewField = (preview: ValuePreview | undefined): PreviewField => (preview ? { preview } : {});

export class ChangeDetailFinder {
  readonly #identityByBlock = new Map<EnclosingBlock, JsonObject>();
  readonly #previews: SafePreviews;

  constructor(
    private readonly root: PlannedRoot,
    private readonly safeValues: SafeValues,
  ) {
    this.#previews = new SafePreviews(root, safeValues);
  }

  findForChange(listed: ListedChange): ChangeDetails {
    const { change, parts } = listed;
    const zeroValueAttributes = this.#listZeroValueAttributes(listed);
    return {
      resource: { ...this.#identifyObject(change), ...(zeroValueAttributes.length > 0 && { zeroValueAttributes }) },
      attributes: parts.map((part) => ({
        ...createPreviewField(this.#previews.findForAttribute(change, part)),
        ...this.#identifyBlocks(change, part),
      })),
    };
  }

  findForOutput(output: PlannedOutput): PreviewField {
    return createPreviewField(this.#previews.findForOutput(output));
  }

  /** Returns the safe values of `parts`, each under the last step of its path. */
  #collectIdentity(change: Change, parts: readonly ChangedPart[]): JsonObject {
    const entries = parts.flatMap((part): [string, Json][] => {
      const safePart = this.safeValues.findSafePart(change, part);
      const value = safePart?.after ?? safePart?.before ?? null;
      return value === null ? [] : [[String(part.steps.at(-1)), value]];
    });
    return Object.fromEntries(entries);
  }

  #identifyBlocks(change: Change, { enclosingBlocks = [] }: ChangedPart): Pick<AttributeChange, "blocks"> {
    const blocks = enclosingBlocks.flatMap((block): BlockIdentity[] => {
      const identity = this.#identityByBlock.get(block) ?? this.#collectIdentity(change, listBlockIdentityParts(block));
      this.#identityByBlock.set(block, identity);
      return Object.keys(identity).length > 0 ? [{ path: pathText(block.steps), identity }] : [];
    });
    return blocks.length > 0 ? { blocks } : {};
  }

  #identifyObject(change: Change): Pick<ResourceChange, "identity" | "importId"> {
    const isIdentified = change.imports
      ? getSensitivityAnalysis(this.root).canIdentifyImport(change)
      : change.action === "destroy" || change.action === "forget";
    if (!isIdentified) return {};
    const [name] = Object.entries(this.#collectIdentity(change, listObjectNameParts(change)));
    const importId = this.safeValues.findImportId(change);
    return {
      ...(name && name[1] !== importId && { identity: Object.fromEntries([name]) }),
      ...(importId !== undefined && { importId }),
    };
  }

  #listZeroValueAttributes({ change, action, parts }: ListedChange): AttributeChange[] {
    if (!["create", "update", "replace"].includes(action) || change.unrecognized) return [];
    const listedPaths = new Set(parts.map(({ steps }) => pathText(steps)));
    return listZeroValueParts(change).flatMap((part) => {
      const path = pathText(part.steps);
      const safePart = listedPaths.has(path) ? undefined : this.safeValues.findSafePart(change, part);
      if (safePart?.after === undefined) return [];
      const isComputed = argumentAt(argumentsIn(this.root.planned, change.address), part.steps) === undefined;
      const { before, after } = safePart;
      return [{ path, before, after, forcesReplacement: false, ...(isComputed && { computed: true }) }];
    });
  }
}
