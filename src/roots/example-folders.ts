/** Their calls show one way to use a module, and must not narrow the inputs that a scan tries on it. */
export const EXAMPLE_FOLDER = /(^|\/)(examples?|tests?|fixtures|wrappers)(\/|$)/;

const EXAMPLES = /(^|\/)examples?(\/|$)/;
/** A folder named `test` may well be an environment. */
const TESTS = /(^|\/)(fixtures|wrappers|tests)(\/|$)/;

/** Whether a module only shows or tests another, so that nobody gives it inputs but its own. */
export const isExampleFolder = (folder: string, isScan: boolean): boolean =>
  EXAMPLES.test(folder) || (isScan && TESTS.test(folder));
