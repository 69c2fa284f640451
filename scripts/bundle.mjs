// Builds the two entry points into files that run without node_modules.
// usage: node scripts/bundle.mjs [OUTPUT_FOLDER]
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";

rmSync(join(outdir, "parts"), { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: { cli: "src/cli.ts", index: "src/action.ts" },
  outdir,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  mainFields: ["module", "main"],
  metafile: true,
  // A command loads only the parts that it uses.
  splitting: true,
  chunkNames: "parts/[name]-[hash]",
  // Less to parse at each start. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  // Some dependencies are CommonJS, and call require().
  banner: {
    js: `import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);`,
  },
});

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [`By ${author?.name ?? author}.`])].join(
    "\n\n",
  );
}

const packages = Object.values(metafile.outputs)
  .flatMap(({ inputs }) => Object.keys(inputs))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const notices = [...new Set([...new Set(packages)].map(noticeOf))].sort();

writeFileSync(
  join(outdir, "licenses.txt"),
  `${["The files in this folder include the packages below.", ...notices].join(`\n\n${"-".repeat(80)}\n`)}\n`,
);
writeFileSync(join(outdir, "package.json"), `{ "type": "module" }\n`);
chmodSync(join(outdir, "cli.js"), 0o755);
