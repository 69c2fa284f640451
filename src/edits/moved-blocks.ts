export const movedBlock = (from: string, to: string): string => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;

/** Within single quotes, a POSIX shell gives no character a meaning but the quote itself. */
const shellWord = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A line for a POSIX shell. It belongs in `Fix.commands`: `code()` would turn a key's backtick into a quote. */
export const stateMoveCommand = (from: string, to: string, program = "terraform"): string =>
  `${program} state mv ${shellWord(from)} ${shellWord(to)}`;
