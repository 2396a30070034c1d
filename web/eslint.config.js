import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config({
  files: ["src/**/*.ts"],
  extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
});
