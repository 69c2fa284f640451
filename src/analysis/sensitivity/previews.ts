// Decides which previews of partly unknown values a report may show.
import type { Change, PlannedOutput } from "../../engine/plan.ts";
import type { Json } from "../../eval/json.ts";
import { holdsSecret } from "../../eval/value.ts";
import { HIDDEN_PART, type ValuePreview } from "../../report/resource-change.ts";
import { wholePart } from "../changes/attributes.ts";
import type { ListedPart } from "../changes/listing.ts";
import { attributeSetting, outputSetting, type Setting } from "../changes/setting.ts";
import { hasUnknownValue, type UncheckedPreview, ValuePreviews } from "../changes/value-previews.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { maskCredentials } from "./credentials.ts";
import { getSensitivityAnalysis } from "./index.ts";
import { normalizeMarkers } from "./masking/conceal.ts";
import { isNamedCredential, type SafeValues } from "./safe-values.ts";
import { isCredentialName } from "./secret-names.ts";

const serialize = (json: Json | undefined): string => normalizeMarkers(JSON.stringify(json ?? null));

const findUnmarkedPreview = (candidate: UncheckedPreview | undefined): ValuePreview | undefined =>
  candidate && !holdsSecret(candidate.markedValue) ? candidate.preview : undefined;

export class SafePreviews {
  #valuePreviews: ValuePreviews | undefined;

  constructor(
    private readonly root: PlannedRoot,
    private readonly safeValues: SafeValues,
  ) {}

  findForAttribute(change: Change, part: ListedPart): ValuePreview | undefined {
    if (part.isComputed || part.isSensitive || !hasUnknownValue(part)) return undefined;
    const preview = findUnmarkedPreview(this.#previews.findForAttribute(change, part));
    if (!preview) return undefined;
    const previewPart = { ...part, after: preview.value };
    const safePart = this.safeValues.findSafePart(change, previewPart);
    if (!safePart || isNamedCredential(change, previewPart)) return undefined;
    return this.#checkPreview(preview, safePart.after, attributeSetting(change.address, part.steps));
  }

  findForOutput(output: PlannedOutput): ValuePreview | undefined {
    const part = wholePart(output, []);
    if (part.isSensitive || !hasUnknownValue(part) || isCredentialName(output.name)) return undefined;
    const preview = findUnmarkedPreview(this.#previews.findForOutput(output.name, part));
    if (!preview) return undefined;
    const { after } = this.safeValues.ofOutput({ ...output, after: preview.value, unknown: false });
    return this.#checkPreview(preview, after, outputSetting(output.name));
  }

  get #previews(): ValuePreviews {
    return (this.#valuePreviews ??= new ValuePreviews(this.root, getSensitivityAnalysis(this.root).head.evaluation));
  }

  /** @param safeValue what `SafeValues` shows of the value of `preview`, which is a preview of `setting` */
  #checkPreview(preview: ValuePreview, safeValue: Json | undefined, setting: Setting): ValuePreview | undefined {
    const maskedValue = maskCredentials(undefined, preview.value).after;
    // Masking leaf by leaf would label each reference as hidden, because it is not a leaf of the evaluated value.
    if (safeValue !== undefined && serialize(safeValue) === serialize(maskedValue))
      return { ...preview, value: safeValue };

    // An encoded document has its secret leaves replaced already. Two kinds of text carry no marks: the literals of
    // an untracked file, and the instance keys in a reference.
    const isRedactedDocument =
      typeof preview.value === "string" &&
      preview.value.includes(HIDDEN_PART) &&
      !preview.references.some((reference) => reference.includes('"')) &&
      !getSensitivityAnalysis(this.root).head.hasUntrackedExpression(setting);
    return isRedactedDocument && maskedValue !== undefined ? { ...preview, value: maskedValue } : undefined;
  }
}
