import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { RULE_NAMES } from "../../src/rules/index.ts";
import { PROJECT, stage } from "../support/lab.ts";

/** What an example needs beside its own `main.tf`. */
const EXTRA_FILES = {
  "shared-state": {
    "orders/main.tf":
      'terraform {\n  backend "local" { path = "../orders.tfstate" }\n}\nresource "terraform_data" "orders" { input = 1 }\n',
  },
};

test.each(RULE_NAMES.filter((rule) => rule !== "not-analysed"))(
  "the example on the page of %s gives that finding",
  (rule) => {
    const page = readFileSync(join(PROJECT, "docs/rules", `${rule}.md`), "utf8");
    const lines = /## Example[^]*?```diff\n([^]*?)```/.exec(page)?.[1]?.split("\n") ?? [];
    const without = (sign: string) => lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
    const config = /With `(.*)` in `.plangate.yml`/.exec(page)?.[1] ?? "";
    const { report } = stage({
      base: { "main.tf": without("+").join("\n"), ".plangate.yml": config, ...EXTRA_FILES[rule] },
      apply: rule === "shared-state" ? [".", "orders"] : undefined,
      head: { "main.tf": without("-").join("\n") },
    }).check();
    const line = without("-").findIndex((text) => text.includes("# reported here")) + 1;
    expect(report.findings).toMatchObject([{ rule, file: "main.tf", line }]);
  },
);
