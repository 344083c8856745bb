import { defineConfig, type Plugin } from "vite";

/** KaTeX lists each font in three formats, and every browser that runs this page reads the first. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: (css, id) =>
    id.endsWith("katex.min.css") ? css.replace(/,url\([^)]+\.(woff|ttf)\)[^,;}]*/g, "") : null,
};

/** KaTeX sizes the arrow of \vec by a style attribute. The policy allows the same as a property. */
const noStyleAttributes: Plugin = {
  name: "no-style-attributes",
  transform: (script, id) =>
    id.endsWith("katex.mjs")
      ? script.replaceAll(
          "node.setAttribute(attr, this.attributes[attr])",
          'attr === "style" ? (node.style.cssText = this.attributes[attr]) : $&',
        )
      : null,
};

/** Vite lists the licences of scripts only. */
const fontLicense: Plugin = {
  name: "font-license",
  async generateBundle() {
    const source = await this.fs.readFile(
      "node_modules/@fontsource-variable/source-serif-4/LICENSE",
    );
    this.emitFile({ type: "asset", fileName: "font-license.txt", source });
  },
};

export default defineConfig({
  base: "/app/",
  plugins: [woff2Only, noStyleAttributes, fontLicense],
  build: {
    assetsInlineLimit: 0, // the Content-Security-Policy allows no data: addresses
    license: { fileName: "licenses.txt" },
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // "use client" is for servers
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } } },
});
