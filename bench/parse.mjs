// The parser against HashiCorp's own (@cdktf/hcl2json), on every .tf file of some repositories.
// usage: node bench/parse.mjs REPOSITORY...
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as hcl2json } from "@cdktf/hcl2json";
import { importSource, inSeconds, race, target } from "./support/measure.mjs";

const repositories = process.argv.slice(2);
if (repositories.length === 0) {
  console.error("usage: node bench/parse.mjs REPOSITORY...");
  process.exit(2);
}

const { parseDocument } = await importSource("src/hcl/parse.ts");
const { SourceFile } = await importSource("src/hcl/source.ts");

const files = repositories
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && entry.name.endsWith(".tf"))
  .map((entry) => join(entry.parentPath, entry.name))
  .map((path) => new SourceFile(path, new TextDecoder().decode(readFileSync(path))));

/** hcl2json gives constants as values, with `${` escaped, and any other expression as a string of source. */
function sameValue(expression, theirs) {
  if (expression.kind === "literal") {
    const unescape = (value) => (typeof value === "string" ? value.replace(/([$%])\1+\{/g, "$1{") : value);
    return unescape(expression.value) === unescape(theirs);
  }
  if (expression.kind === "tuple") {
    return (
      expression.items.length === theirs?.length && expression.items.every((item, i) => sameValue(item, theirs[i]))
    );
  }
  if (expression.kind === "object") {
    const named = new Map(
      expression.items.filter(({ key }) => key.kind === "literal").map((i) => [i.key.value, i.value]),
    );
    return [...named].every(([key, value]) => sameValue(value, theirs?.[key]));
  }
  return theirs !== undefined;
}

/** hcl2json nests a block under its type and labels, and lists the bodies that share them. */
function sameBody({ attributes, blocks }, theirs) {
  const names = new Set([...attributes.map(({ name }) => name), ...blocks.map(({ type }) => type)]);
  return (
    isDeepStrictEqual(names, new Set(Object.keys(theirs))) &&
    attributes.every(({ name, value }) => sameValue(value, theirs[name])) &&
    [...new Set(blocks.map(({ type }) => type))].every((type) =>
      sameBlocks(
        blocks.filter((block) => block.type === type),
        theirs[type],
        0,
      ),
    )
  );
}

function sameBlocks(blocks, theirs, depth) {
  if (Array.isArray(theirs)) {
    return (
      blocks.length === theirs.length && blocks.every((b, i) => b.labels.length === depth && sameBody(b, theirs[i]))
    );
  }
  const labels = new Set(blocks.map((block) => block.labels[depth]));
  return (
    isDeepStrictEqual(labels, new Set(Object.keys(theirs))) &&
    [...labels].every((label) =>
      sameBlocks(
        blocks.filter((block) => block.labels[depth] === label),
        theirs[label],
        depth + 1,
      ),
    )
  );
}

function tryParse(file) {
  try {
    return parseDocument(file);
  } catch {
    return undefined;
  }
}

let ours, theirs;
const [ourSeconds, theirSeconds] = await race([
  () => (ours = files.map(tryParse)),
  async () => {
    theirs = [];
    for (const { path, text } of files) theirs.push(await hcl2json(path, text).catch(() => undefined));
  },
]);

const differing = files.filter((_, i) =>
  ours[i] && theirs[i] ? !sameBody(ours[i], theirs[i]) : ours[i] !== theirs[i],
);
for (const { path } of differing) console.log(`differs: ${path}`);
const megabytes = files.reduce((sum, { text }) => sum + text.length, 0) / 1e6;
console.log(`${files.length} files, ${megabytes.toFixed(1)} MB, ${ours.filter((tree) => !tree).length} refused`);
target("files on which the parsers differ", differing.length, { atMost: 0, unit: "" });
target("speed against hcl2json", theirSeconds / ourSeconds, {
  atLeast: 10,
  from: `${inSeconds(ourSeconds)} against ${inSeconds(theirSeconds)}`,
});
