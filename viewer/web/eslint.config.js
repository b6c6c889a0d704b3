import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["src/three.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["tests/**", "measure.js", "vendor.js"], languageOptions: { globals: globals.node } },
];
