/** What moves a terminal's cursor, ends a line, or changes the order in which text is read. */
export const CONTROLS = /(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/gu;

const MAX_LINE_LENGTH = 2000;

export const escapeCodeUnit = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Users' text as one line of bounded length, with each control character spelled out. */
export function printable(text: string): string {
  const clipped = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
  return clipped.replace(/\r?\n/g, " ").replace(CONTROLS, escapeCodeUnit);
}

export const printableLines = (text: string): string[] => text.trimEnd().split(/\r?\n/).map(printable);

/** CI runners obey `::name::` at the start of a line of a log, and `##[name]` or `##vso[name]` anywhere in it. */
export const withoutCommands = (text: string): string =>
  text.replace(/^([^\S\n]*:)(?=:)/gm, "$1 ").replace(/##(?=(?:vso)?\[)/gi, "## ");
