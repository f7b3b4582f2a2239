import js from "@eslint/js";

// The type check finds undefined names, and it knows each environment's globals.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
