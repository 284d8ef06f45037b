import { atMostHigh, type Effort } from './agent.js';

const BUDGETS = { low: 2048, medium: 8192, high: 24_576 };

/** For the API and for Gemini CLI alike. Gemini 2.5 thinks within a budget of tokens, and later models take a level. */
export function chooseGeminiThinking(model: string, effort: Effort): Record<string, string | number> {
  const level = atMostHigh(effort);
  return /gemini-2/.test(model) ? { thinkingBudget: BUDGETS[level] } : { thinkingLevel: level };
}
