import type { RuleName } from "../report/finding.ts";

/** The rules take a while to load, and only a config file needs their names before a root is examined. */
export const loadRuleNames = async (): Promise<readonly RuleName[]> => (await import("../rules/index.ts")).RULE_NAMES;
