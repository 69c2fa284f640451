// Holds the evaluator against `terraform console`: each expression has the same value, or fails in both, or is unknown here.
// usage: node scripts/differential/run.mjs [--engine PROGRAM] [--seed N] [--count N] [--no-short-circuit] [--record FILE]
import { writeFileSync } from "node:fs";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { importSource, run, temporaryFolder, writeFiles } from "../../bench/support/measure.mjs";
import { generator, VARIABLES } from "./generate.mjs";

const MAX_UNKNOWN_SHARE = 0.05;

const { values: options } = parseArgs({
  options: {
    engine: { type: "string", default: "terraform" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "5000" },
    "no-short-circuit": { type: "boolean", default: false },
    record: { type: "string" },
  },
});

/** For each expression, its value in a list of one, or an empty list if it fails. */
function askEngine(expressions) {
  const cwd = temporaryFolder();
  const items = expressions.map((expression) => `try(jsonencode([${expression}]), "[]"),`).join("\n");
  writeFiles(cwd, { "main.tf": `${VARIABLES}\nlocals {\nanswers = [\n${items}\n]\n}\n` });
  const printed = run(options.engine, ["console"], { cwd, input: "base64encode(jsonencode(local.answers))\n" });
  const answers = JSON.parse(Buffer.from(JSON.parse(printed), "base64").toString());
  return answers.map((answer) => JSON.parse(answer, (_, value) => (value === 0 ? 0 : value)));
}

const next = generator(Number(options.seed));
const distinct = new Set();
while (distinct.size < Number(options.count)) distinct.add(next());
const expressions = [...distinct];
const expected = askEngine(expressions);
const { consoleOf } = await importSource("__tests__/support/console.ts");
const { answer } = consoleOf({ "main.tf": VARIABLES }, { shortCircuits: !options["no-short-circuit"] });

const counts = { "same value": 0, "both fail": 0, unknown: 0, disagree: 0 };
for (const [position, expression] of expressions.entries()) {
  const [ours, theirs] = [answer(expression), expected[position]];
  const agreement = theirs.length === 0 ? "both fail" : "same value";
  const outcome = ours === "unknown" ? ours : isDeepStrictEqual(ours, theirs) ? agreement : "disagree";
  counts[outcome]++;
  if (outcome === "disagree")
    console.log(`${expression}\n  engine ${JSON.stringify(theirs)}  here ${JSON.stringify(ours)}`);
}
console.log(counts);
if (counts.disagree > 0 || counts.unknown > MAX_UNKNOWN_SHARE * expressions.length) process.exitCode = 1;

if (options.record) {
  const [engine] = run(options.engine, ["version"]).split("\n");
  const rows = expressions.map((expression, position) => JSON.stringify([expression, expected[position]]));
  const head = `"engine": ${JSON.stringify(engine)},\n"variables": ${JSON.stringify(VARIABLES)}`;
  writeFileSync(options.record, `{\n${head},\n"answers": [\n${rows.join(",\n")}\n]\n}\n`);
}
