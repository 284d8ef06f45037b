/** Flywheel's names for failures of structure, which call for a new shape and not for a patch. */
export const CATALOGUE: Record<string, string[]> = {
  Principles: [
    'Single Source of Truth',
    'Working with the Grain',
    'Depth over Indirection',
    'Narrow Interfaces',
    'One-Direction Data Flow',
    'Dead Code Is Debt',
  ],
  Structure: [
    'God Class',
    'Shallow Wrapper',
    'Forwarding Chain',
    'Parallel State',
    'Speculative Code',
    'Config Soup',
    'Stubborn Duplication',
  ],
  'Data flow': ['Manual Sync', 'Bidirectional Coupling', 'Cascade Mutation', 'Leaky Event'],
  Abstraction: [
    'Premature Abstraction',
    'Leaky Interface',
    'Comments-as-Apology',
    'Indirection Tax',
    'Concrete Dependency',
  ],
  Plans: ['Test Desert', 'Test Afterthought', 'Reinvented Wheel', 'Shotgun Surgery'],
  'Performance and integrity': ['N+1 Query', 'Race Condition', 'Layering Violation', 'Convention Drift'],
};

/** The name that a failure opens with, in any letter case and behind any emphasis. */
export function findCatalogueName(failure: string): string | null {
  const opening = failure.replace(/^\s*(?:\[pattern cluster\])?[\s*_`"'[]*/i, '').toLowerCase();
  const opensWith = (name: string) =>
    opening.startsWith(name.toLowerCase()) && /^(?:e?s)?(?!\p{L})/u.test(opening.slice(name.length));
  return Object.values(CATALOGUE).flat().find(opensWith) ?? null;
}
