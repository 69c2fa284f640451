import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { RULE_NAMES, RULES } from "../../src/rules/index.ts";
import { PROJECT } from "../support/lab.ts";

const namesIn = (folder: string) => readdirSync(join(PROJECT, folder)).sort();

const sourcesIn = (folder: string) =>
  readdirSync(join(PROJECT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => ({ path, text: readFileSync(join(PROJECT, folder, path), "utf8") }));

describe("the registry", () => {
  test("has a rule for each folder, and a page for each rule", () => {
    expect(namesIn("src/rules")).toEqual([...RULE_NAMES, "index.ts", "loss.ts", "rule.ts"].sort());
    expect(namesIn("docs/rules")).toEqual(RULE_NAMES.map((name) => `${name}.md`).sort());
  });

  test("has each rule that another yields to", () => {
    expect(RULE_NAMES).toEqual(expect.arrayContaining(RULES.flatMap(({ yieldsTo }) => yieldsTo ?? [])));
  });

  test.each(["proof", "policy", "pipeline", "render"])("is all that src/%s knows of the rules", (folder) => {
    const naming = sourcesIn(`src/${folder}`).filter(({ text }) => RULE_NAMES.some((name) => text.includes(name)));
    expect(naming.map(({ path }) => path)).toEqual([]);
  });
});

test("no name is exported by two files", () => {
  const names = sourcesIn("src").flatMap(({ text }) => text.match(/(?<=^export (?:async )?[a-z*]+ )\w+/gm) ?? []);
  expect(names.filter((name, at) => name !== "function" && names.indexOf(name) !== at)).toEqual([]);
});
