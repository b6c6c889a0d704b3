// Tells the user what went wrong.

import { toast } from "./dom.js";

/** An error as a sentence. @param {unknown} error */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {unknown} error */
export const report = (error) => toast(explain(error));
