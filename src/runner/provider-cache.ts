import { createHash } from "node:crypto";
import {
  createReadStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Diagnostic } from "../engine/diagnostics.ts";
import { addHashes, type LockedProvider, readLockFile } from "./lock-file.ts";

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** The `h1:` checksum of an unpacked provider: Go's hash of a folder. */
async function hashOfPackage(folder: string): Promise<string> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => name.replaceAll("\\", "/"));
  const listing = createHash("sha256");
  for (const name of names.filter((each) => !isFolder(join(folder, each))).sort()) {
    const content = createHash("sha256");
    await pipeline(createReadStream(join(folder, name), { highWaterMark: 2 ** 20 }), content);
    listing.update(`${content.digest("hex")}  ${name}\n`);
  }
  return `h1:${listing.digest("base64")}`;
}

/** The folders of a release in a cache, one for each platform. */
const packagesIn = (release: string): string[] =>
  isFolder(release)
    ? readdirSync(release)
        .map((name) => join(release, name))
        .filter(isFolder)
    : [];

const holdsLink = (folder: string): boolean =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).some((entry) => entry.isSymbolicLink());

function removeAllBut(folder: string, kept: readonly string[]): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    if (kept.some((each) => each.startsWith(path + sep))) removeAllBut(path, kept);
    else if (!kept.includes(path)) rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Lets the roots of a run share one download of each provider, under the checksums of their own lock files.
 *
 * A cache holds unpacked providers, which only an `h1:` hash can match, and a lock file often has that for its author's
 * platform alone. But once an engine has held a zip against one lock file's `zh:` hashes, its files are right for every
 * lock file with those hashes, so their `h1:` is added to that root's copy. A root that cannot be served so gets
 * another cache: the engine would either refuse the cached provider, or write over it while another root runs it.
 */
export class ProviderCache {
  readonly #caches: string[];
  /** By a package's folder. */
  readonly #hashes = new Map<string, string>();
  /** By a release's folder: the `zh:` hashes of a lock file under which an engine accepted it. */
  readonly #acceptedUnder = new Map<string, readonly string[]>();

  /** @param first the cache that roots try first, by default one within `folder` */
  constructor(
    private readonly folder: string,
    readonly first = join(folder, "providers"),
  ) {
    this.#caches = [this.first];
    mkdirSync(this.first, { recursive: true });
  }

  /**
   * Deletes all from the first cache but the packages whose `h1:` hash one of the lock files has. What an earlier run
   * left there may have been changed by the code of a pull request. Gives the number of packages that stay.
   */
  async keepOnly(locked: readonly LockedProvider[]): Promise<number> {
    this.#hashes.clear();
    const kept = new Set<string>();
    for (const { release, hashes } of locked) {
      for (const folder of packagesIn(join(this.first, release))) {
        const isPlain = realpathSync(folder) === folder && !holdsLink(folder);
        if (isPlain && hashes.includes(await this.#hashOf(folder))) kept.add(folder);
      }
    }
    removeAllBut(this.first, [...kept]);
    for (const folder of this.#hashes.keys()) if (!kept.has(folder)) this.#hashes.delete(folder);
    return kept.size;
  }

  /**
   * Runs an `init`, which gives its errors, with a cache that suits the copy's lock file. Only one may run at a time.
   *
   * @param preferred the user's own cache
   */
  async install(
    lockFile: string,
    preferred: string | undefined,
    init: (cache: string) => Promise<Diagnostic[]>,
  ): Promise<Diagnostic[]> {
    const cache = await this.#cacheFor(lockFile, preferred ? [preferred, ...this.#caches] : this.#caches);
    const errors = await init(cache);
    for (const { release, hashes } of errors.length === 0 ? readLockFile(lockFile) : []) {
      const ofZips = hashes.filter((hash) => hash.startsWith("zh:"));
      const folder = join(cache, release);
      if (ofZips.length > 0 && existsSync(folder) && !this.#acceptedUnder.has(folder))
        this.#acceptedUnder.set(folder, ofZips);
    }
    return errors;
  }

  async #hashOf(folder: string): Promise<string> {
    const hash = this.#hashes.get(folder) ?? (await hashOfPackage(folder));
    this.#hashes.set(folder, hash);
    return hash;
  }

  async #cacheFor(lockFile: string, candidates: readonly string[]): Promise<string> {
    const locked = readLockFile(lockFile);
    for (const cache of candidates) {
      const additions = await this.#hashesToAdd(locked, cache);
      if (!additions) continue;
      addHashes(lockFile, additions);
      return cache;
    }
    const cache = mkdtempSync(join(this.folder, "providers-"));
    this.#caches.push(cache);
    return cache;
  }

  /** Nothing if the cache holds a provider that the lock file is not known to accept. */
  async #hashesToAdd(
    locked: readonly LockedProvider[],
    cache: string,
  ): Promise<[LockedProvider, string][] | undefined> {
    const additions: [LockedProvider, string][] = [];
    for (const provider of locked) {
      const release = join(cache, provider.release);
      const isAccepted = this.#acceptedUnder.get(release)?.every((hash) => provider.hashes.includes(hash));
      for (const folder of packagesIn(release)) {
        const hash = await this.#hashOf(folder);
        if (provider.hashes.includes(hash)) continue;
        if (!isAccepted) return undefined;
        additions.push([provider, hash]);
      }
    }
    return additions;
  }
}
