/** Prompts, and the page's style and script, are inlined as text by the bundler. */
declare module '*?raw' {
  const text: string;
  export default text;
}

/** The package's version, set by the bundler. */
declare const GAINSAY_VERSION: string;
