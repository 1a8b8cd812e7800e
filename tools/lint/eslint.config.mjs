import js from "@eslint/js";

// Paths are from the root of the checkout. The type checker finds undefined names.
export default [{ ignores: ["target/"] }, js.configs.recommended, { rules: { "no-undef": "off" } }];
