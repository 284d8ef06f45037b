import ignore from 'ignore';

/** A test for paths from the repository's root. Patterns are written as in `.gitignore`. */
export function matchesAny(patterns: string[]): (path: string) => boolean {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^\.\//, '/')),
  );
  return (path) => matcher.ignores(path);
}
