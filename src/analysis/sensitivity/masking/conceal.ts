import type { Json } from "../../../eval/json.ts";
import { CHANGED_HIDDEN_PART, HIDDEN_PART } from "../../../report/resource-change.ts";

/** Returns the marker that replaces `credential`. */
export type Conceal = (credential: Json) => string;

/** What a parser needs to mask a structure that may contain others. */
export interface Masker {
  readonly conceal: Conceal;
  readonly maskString: (content: string) => string;
  readonly maskJson: (json: Json) => Json;
}

const MARKER_PREFIX = HIDDEN_PART.slice(0, -1);

/** Returns true if `content` starts with a marker, which a URL or a shell word may cut short. */
export const startsWithMarker = (content: string): boolean => content.startsWith(MARKER_PREFIX);

/** Replaces the markers of changed credentials in `content` with the plain marker. */
export const normalizeMarkers = (content: string): string => content.replaceAll(CHANGED_HIDDEN_PART, HIDDEN_PART);
