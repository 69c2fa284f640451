import { BOOL, bool, STRING, string } from "../value.ts";
import { asText, type Builtin, type Builtins, computed } from "./builtin.ts";
import { ENCODING } from "./encoding.ts";

/** A file that is absent here may be made before the engine runs, so it is unknown and not a failure. */
const ofFile = (encoder?: Builtin): Builtin =>
  computed(STRING, ([path], site) => {
    const text = site.readFile(asText(path))?.text;
    if (text === undefined || text.includes("\ufffd")) return undefined;
    site.spend(text.length / 16);
    return encoder ? encoder.run([string(text)], site) : string(text);
  });

export const FILES: Builtins = {
  file: ofFile(),
  fileexists: computed(BOOL, ([path], { readFile }) => readFile(asText(path)) && bool(true)),
  filebase64: ofFile(ENCODING.base64encode),
  filemd5: ofFile(ENCODING.md5),
  filesha1: ofFile(ENCODING.sha1),
  filesha256: ofFile(ENCODING.sha256),
  filesha512: ofFile(ENCODING.sha512),
  filebase64sha256: ofFile(ENCODING.base64sha256),
  filebase64sha512: ofFile(ENCODING.base64sha512),
};
