/** Stops a run, or one root of it, for a reason that the user can mend. Its message is `Prose`, and names the way out. */
export class Refusal extends Error {}
