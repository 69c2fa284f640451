import { posix } from "node:path";
import { isCredentialName } from "../secret-names.ts";

/** Options that take a credential although their name does not say so, by the program or subcommand before them. */
const OPTIONS_BY_PROGRAM = new Map([
  ["curl", ["-u", "--user"]],
  ["login", ["-p"]],
  ["mongo", ["-p"]],
  ["mongosh", ["-p"]],
  ["redis-cli", ["-a"]],
  ["sqlcmd", ["-P"]],
  ["sshpass", ["-p"]],
]);

/** These programs take a password as `-pVALUE`. */
const MYSQL_PROGRAM = /^(mysql|mariadb)(-?(admin|dump))?$/;

/** Returns true if `word` is an option such as `--db-password`, without an inline value. */
export const isCredentialOption = (word: string): boolean =>
  /^--?(?!no-)[a-z][\w.-]*$/i.test(word) && isCredentialName(word.replace(/^-+/, ""));

/** Returns the indexes of the `words` of a command that an option or a subcommand declares to be a credential. */
export function findCredentialArguments(words: readonly string[]): Set<number> {
  const indexes = new Set<number>();
  const programOptions = new Set<string>();
  let isMysql = false;
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1] ?? "";
    // As in `aws configure set aws_secret_access_key VALUE`.
    const isSetting = words[index - 2] === "set" && /^[\w.-]+$/.test(previous) && isCredentialName(previous);
    const followsName = isSetting || programOptions.has(previous) || isCredentialOption(previous);
    if ((followsName && word !== "" && !word.startsWith("--")) || (isMysql && /^-p./.test(word))) indexes.add(index);
    const program = posix.basename(word);
    for (const option of OPTIONS_BY_PROGRAM.get(program) ?? []) programOptions.add(option);
    isMysql ||= MYSQL_PROGRAM.test(program);
  }
  return indexes;
}
