import subsetFont from "subset-font";
import { defineConfig } from "vitest/config";

/** Styles may be inline, since the editor and the engine's formulas need that. They can fetch nothing. */
const policy = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "connect-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Latin, Greek, punctuation, arrows, operators, and the italic letters of formulas. */
const mathCharacters =
  /[ -\u00ff\u0391-\u03f5\u2000-\u2044\u210e\u2190-\u2194\u2200-\u22ef\u27c2\u2aeb\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}]/u;

export default defineConfig({
  base: "./",
  build: {
    outDir: "../build-web/site",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
  },
  worker: { format: "es" },
  server: { fs: { allow: [".."] } },
  plugins: [
    {
      name: "smaller-math-font",
      async generateBundle(_, bundle) {
        const all = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code));
        const kept = all.filter((character) => mathCharacters.test(character)).join("");
        for (const file of Object.values(bundle)) {
          if (file.type === "asset" && file.fileName.includes("stix-two-math"))
            file.source = await subsetFont(Buffer.from(file.source), kept, { targetFormat: "woff2" });
        }
      },
    },
    {
      name: "content-security-policy",
      transformIndexHtml: () => [
        { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy } },
      ],
    },
  ],
  test: {
    include: ["test/*.test.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
