// @ts-check
import js from "@eslint/js";

export default [
  js.configs.recommended,
  // `tsc` finds undefined names, and knows the browser's.
  { rules: { "no-undef": "off" } },
  // The viewer's files are joined into one script, so they use each other's names.
  {
    files: ["src/lab/draw/viewer/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
