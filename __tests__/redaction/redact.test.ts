import { expect, test } from "@jest/globals";
import { redactFindings, redactRoot } from "../../src/redaction/redact.ts";
import { asSecrets, scrub } from "../../src/redaction/secrets.ts";
import { credentialsInUrl } from "../../src/redaction/urls.ts";
import { withoutUrlCredentials } from "../../src/redaction/urls.ts";
import { finding } from "../support/examined.ts";

const secrets = asSecrets(["hunter2"], "(value of var.key)");
const address = `a.b["hunter2"]`;
const prose = `\`${address}\` is replaced.`;

test("a secret key leaves every field of a finding that holds an address or a sentence", () => {
  const [redacted] = redactFindings(
    [
      finding({
        title: prose,
        message: prose,
        subject: address,
        cause: [{ file: "main.tf", line: 1, message: prose }],
        reads: [address],
        impact: [{ address, action: "replace", takesPlaceOf: address }],
        witness: { emptyResult: address },
        fix: { description: prose },
        proofReason: prose,
      }),
    ],
    secrets,
  );
  expect(JSON.stringify(redacted)).not.toContain("hunter2");
  expect(redacted?.impact[0]?.address).toBe("a.b[(value of var.key)]");
});

test("a secret key leaves a root's error and notes", () => {
  const hidden = "`a.b[(value of var.key)]` is replaced.";
  expect(redactRoot({ path: ".", status: "error", error: prose, notes: [prose] }, secrets)).toMatchObject({
    error: hidden,
    notes: [hidden],
  });
});

test("an engine's text is scrubbed at the exit, where words that already stand for a secret stay", () => {
  const detail = "cannot open /hunter2, which is (value of var.key)";
  const [redacted] = redactFindings([finding({ detail })], asSecrets(["hunter2", "value"], "(value of var.key)"));
  expect(redacted?.detail).toBe("cannot open /(value of var.key), which is (value of var.key)");
});

test.each([
  ["with its password masked", "GET https://ci:xxxxx@host/a%20b/c?k=v: no", "GET ***: no"],
  ["with no user, and another query", 'Get "https://host/a%20b/c?ID=1"', 'Get "***"'],
  ["with more of a path", "at https://host/a%20b/c/lock.", "at ***."],
  ["but not another of its host", "see https://host/a%20b/cd", "see https://host/a%20b/cd"],
])("a secret URL is taken out %s", (_, text, expected) => {
  expect(scrub(text, asSecrets(["https://ci:word@HOST:443/a b/c?k=v"], "***"))).toBe(expected);
});

test("the parts of a URL that may be credentials are not its plain words", () => {
  const url = "https://ci:w%40rd@host/terraform/state/0a1b2c3d4e5f?env=production&token=abc";
  expect(credentialsInUrl(url)).toEqual(["w@rd", "abc", "0a1b2c3d4e5f"]);
});

test.each([
  ["lies within a harmless string stays", "no app-prod-db here", "no app-prod-db here"],
  ["overlaps a harmless string goes", "app-prod-db-hunter2", "app-prod-***"],
  ["overlaps another secret goes with it", "db-hunter2-and-more", "***"],
])("a secret that %s", (_, text, expected) => {
  const { hidden } = asSecrets(["prod", "db-hunter2", "hunter2-and-more"], "***");
  expect(scrub(text, { hidden, harmless: new Set(["app-prod-db"]) })).toBe(expected);
});

test.each([
  ["git::https://bot:hunter2@example.com/a.git?ref=v1", "git::https://(hidden)@example.com/a.git?ref=v1"],
  ["ssh://git@example.com/a.git?sshkey=hunter2&depth=1", "ssh://git@example.com/a.git?sshkey=(hidden)&depth=1"],
])("the module source %s loses its credentials", (source, expected) => {
  expect(withoutUrlCredentials(source)).toBe(expected);
});
