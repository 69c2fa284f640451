import { code, ignoreSubject, type Prose } from "../../report/finding.ts";
import { suggest } from "../../settings/suggestion.ts";
import { type DraftFinding, isIgnorable, type Rule, type UnusedIgnore } from "../rule.ts";

function reasonOf({ rule: name, address, reason, added, coversFailure, knownRules }: UnusedIgnore): Prose {
  if (name === "") return "It names no rule. Write `# plangate:ignore RULE reason`.";
  const rule = knownRules.find((each) => each.name === name);
  if (rule?.worksFrom === "errors") return "A plan that fails cannot be ignored.";
  if (!rule || !isIgnorable(rule)) {
    const ignorable = knownRules.filter(isIgnorable).map((each) => each.name);
    return `${code(name)} is not a rule that can be ignored. ${suggest(name, ignorable)}`;
  }
  if (reason === "") return `It has no effect without a reason. Add one after ${code(address ?? name)}.`;
  if (rule.worksFrom === "loss") {
    const unmatched =
      address === undefined
        ? "No loss that a comment can accept is here."
        : `${code(address)} matches no loss that a comment can accept. Write the address as the finding has it. If another rule blocks for that loss, resolve or ignore that finding too.`;
    return added
      ? `${unmatched} For an address in \`protect\`, only the accept label counts.`
      : `An ignore of ${code(name)} counts only in the pull request that adds it. Remove the comment.`;
  }
  return coversFailure
    ? "The plan fails here, and that cannot be ignored."
    : `No ${code(name)} finding is here in this run. Remove the comment if its cause is gone.`;
}

const describe = (ignore: UnusedIgnore): DraftFinding => ({
  severity: "notice",
  file: ignore.file,
  line: ignore.line,
  title: ignore.added ? "adds an ignore that waives nothing" : "has an ignore that waives nothing",
  message: reasonOf(ignore),
  subject: ignoreSubject(ignore.rule, [ignore.address, ignore.reason].filter(Boolean).join(" ")),
  cause: [],
  impact: [],
  introduced: ignore.added,
});

export const unusedIgnore: Rule<"ignore"> = {
  name: "unused-ignore",
  summary: "An ignore comment matches no finding.",
  worksFrom: "ignore",
  check: (ignore) => [{ draft: describe(ignore) }],
};
