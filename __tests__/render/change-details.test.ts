import { expect, test } from "@jest/globals";
import { parseReport } from "../../src/pipeline/merge/parse-report.ts";
import { redactRoot } from "../../src/redaction/redact.ts";
import { asSecrets } from "../../src/redaction/secrets.ts";
import { withoutValues } from "../../src/redaction/without-values.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import type { ResourceChange } from "../../src/report/resource-change.ts";
import { rootWith, sampleAttribute, sampleChange, sampleReport } from "../support/sample-report.ts";

const render = (resources: ResourceChange[], isWhole = false) =>
  renderMarkdown(sampleReport({ roots: [rootWith(resources)] }), { isWhole });

const policyChange = sampleChange({
  attributes: [
    sampleAttribute({
      path: "policy",
      before: '{"Action":"a"}',
      after: undefined,
      unknown: true,
      preview: {
        value: String.raw`{"Action":"a","Resource":"${"$"}{t.q[\"tenant\"].arn}"}`,
        references: ['t.q["tenant"].arn'],
      },
    }),
  ],
});
const ruleChange = sampleChange({
  attributes: [
    sampleAttribute({ path: "ingress[0].size", blocks: [{ path: "ingress[0]", identity: { name: "tenant" } }] }),
  ],
});
const destroyed = sampleChange({ action: "destroy", identity: { bucket: "tenant" } });
const imported = sampleChange({ action: "import", importId: "tenant" });
const zeroValueChange = sampleChange({
  zeroValueAttributes: [sampleAttribute({ path: "encrypted", before: null, after: false })],
});

test("a preview is a diff against the old value", () => {
  const markdown = render([policyChange]);
  expect(markdown).toContain("`policy` _(known after apply)_\n");
  expect(markdown).toMatch(/^ +"Action": "a"\n +\+ +"Resource": "\$\{t\.q/m);
});

test.each([
  ["a block", ruleChange, '`ingress[0].size` in `{ name = "tenant" }`: `1` → `2`'],
  ["a destroyed object", destroyed, '`t.a` `{ bucket = "tenant" }`'],
  ["an import", imported, '`t.a` `{ import_id = "tenant" }`'],
])("names %s", (_, change, expected) => {
  expect(render([change])).toContain(expected);
});

test("replacements in different orders are not grouped", () => {
  const markdown = render([
    sampleChange({ address: "t.a", action: "replace", createsFirst: true }),
    sampleChange({ address: "t.b", action: "replace", createsFirst: false }),
  ]);
  expect(markdown).toContain("`t.a` (creates first, then destroys)");
  expect(markdown).toContain("`t.b` (destroys first, then creates)");
});

test("only the job summary has zero values, and long values in full", () => {
  const longValue = "x ".repeat(3000);
  const changes = [
    zeroValueChange,
    sampleChange({ address: "t.b", attributes: [sampleAttribute({ after: longValue })] }),
  ];
  expect(render(changes, true)).toContain("`encrypted`: _(not set)_ → `false`");
  expect(render(changes, true).replace(/\n +\+/g, "")).toContain(longValue);
  expect(render(changes)).not.toMatch(/encrypted|(x ){200}/);
});

test.each([
  ["a preview", policyChange],
  ["a block's identity", ruleChange],
  ["an object's name", destroyed],
  ["an import's id", imported],
])("%s survives a merge, but not redaction or `values: hide`", (_, change) => {
  const root = rootWith([change]);
  expect(parseReport(JSON.stringify(sampleReport({ roots: [root] })), "report.json").roots).toEqual([root]);
  expect(JSON.stringify(redactRoot(root, asSecrets(["other"])))).toContain("tenant");
  expect(JSON.stringify(redactRoot(root, asSecrets(["tenant"])))).not.toContain("tenant");
  expect(JSON.stringify(withoutValues(root))).not.toContain("tenant");
});
