import js from "@eslint/js";
import globals from "globals";

const nodeFiles = ["**/*.cjs", "**/*.mjs", "**/test/**", "**/testdata/**", "**/*.test.js"];

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }], "no-eval": "error", "no-implied-eval": "error" },
  },
  // Tests hand functions to a browser, so they see its globals too.
  { files: ["web/**/*.{js,mjs,cjs}", "internal/demo/site/*.js"], languageOptions: { globals: globals.browser } },
  { files: nodeFiles, languageOptions: { globals: globals.node } },
  // What customers' phones run stays within the syntax of Safari 14 and Chrome 85.
  { files: ["web/**/*.js"], ignores: nodeFiles, languageOptions: { ecmaVersion: 2021 } },
];
