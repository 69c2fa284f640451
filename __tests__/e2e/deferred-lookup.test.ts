import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { stage } from "../support/lab.ts";

const SOURCE = `
resource "terraform_data" "release" {
  input = "«v1|v2»"
}

data "local_file" "settings" {
  filename   = "\${path.module}/settings.json"
  depends_on = [terraform_data.release]
}

output "it" {
  value = jsondecode(data.local_file.settings.content)["«zone|region»"]
}
`;

test.each([
  ["still lacks the key", undefined, ["error"]],
  ["has gained the key since the last apply", `echo '{"region": "b"}' > settings.json`, []],
])("a lookup in a deferred read of a file that %s", (_, drift, severities) => {
  const { findings } = stage(changing({ "main.tf": SOURCE, "settings.json": `{"zone": "a"}` }, { drift })).check()
    .report;
  expect(findings.filter(({ rule }) => rule === "invalid-index").map(({ severity }) => severity)).toEqual(severities);
});
