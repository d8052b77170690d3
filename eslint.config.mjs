// The linter's packages are installed under target/ by .ci/run.
import { createRequire } from "node:module";

const load = createRequire(new URL("target/node/", import.meta.url));

export default [
  { ignores: ["target/"] },
  load("@eslint/js").configs.recommended,
  { languageOptions: { globals: load("globals").browser } },
];
