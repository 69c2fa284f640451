// Resolves the paths that are built from `path.cwd` or `abspath`, whatever the checkout directory is.
import { posix } from "node:path";
import { isSequence, string, tuple, type Value } from "../../eval/value.ts";
import { computeDigest, isVolatile } from "./symbols.ts";

/** Replaces the checkout directory. No real path contains a NUL character. */
const REPOSITORY_ROOT = "/\0";

/** Maps symbols to the strings that they would be in a checkout at `REPOSITORY_ROOT`. */
export class AbsolutePaths {
  readonly #strings = new Map<string, Value>();
  readonly #workingDirectory: string;

  constructor(rootModuleDirectory: string) {
    this.#workingDirectory = posix.join(REPOSITORY_ROOT, rootModuleDirectory);
  }

  /** Records that `symbol` has the value `value`, if that is a string. Returns `symbol`. */
  register(symbol: Value, value: Value): Value {
    if (value.kind === "string") this.#strings.set(computeDigest(symbol), value);
    return symbol;
  }

  /** Returns `value` with each registered symbol replaced by its string. */
  substitute(value: Value): Value {
    if (!isVolatile(value)) return value;
    if (isSequence(value)) return tuple(value.items.map((item) => this.substitute(item)));
    return this.#strings.get(computeDigest(value)) ?? value;
  }

  /** Evaluates `abspath(path)`. Returns `path` if it is not a string. */
  toAbsolute(path: Value): Value {
    return path.kind === "string" ? string(posix.resolve(this.#workingDirectory, path.value)) : path;
  }

  /** Returns `path` relative to the root module, or unchanged if it is not a registered path in the repository. */
  toRelative(path: Value): Value {
    const absolute = this.substitute(path);
    if (absolute.kind !== "string" || !absolute.value.startsWith(REPOSITORY_ROOT)) return path;
    return string(posix.relative(this.#workingDirectory, absolute.value) || ".");
  }
}
