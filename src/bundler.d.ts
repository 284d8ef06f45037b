/** Prompts are Markdown files, inlined as text by the bundler. */
declare module '*.md?raw' {
  const text: string;
  export default text;
}

/** The package's version, set by the bundler. */
declare const GAINSAY_VERSION: string;
