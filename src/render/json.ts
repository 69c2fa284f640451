import type { Report } from "../report/report.ts";
import { escapeCodeUnit } from "./printable.ts";

/** The control characters that `JSON.stringify` leaves as they are. */
const UNESCAPED_CONTROLS = /[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** JSON that parses to `value` exactly, and that neither a terminal nor a CI runner takes for a command. */
export const printableJson = (value: unknown): string =>
  `${JSON.stringify(value, undefined, 2)
    .replace(UNESCAPED_CONTROLS, escapeCodeUnit)
    .replace(/#(?=#(?:vso)?\[)/gi, escapeCodeUnit)}\n`;

export const renderJson = (report: Report): string => printableJson(report);
