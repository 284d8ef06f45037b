import { shellWord } from '../../core/text.js';
import { selectorWords } from '../../subjects/select.js';
import type { ReviewOptions } from '../prepare/prepare-review.js';

/** The command that would resume this review's round. `--fresh` and `--new` are left out, since they start another. */
export function writeResumeCommand(
  options: ReviewOptions & { post?: boolean; prove?: boolean; author?: string },
): string {
  const flag = (name: string, ...values: (string | number | undefined)[]): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [`--${name}`, shellWord(String(value))]));
  return [
    'gainsay review',
    ...selectorWords(options),
    ...flag('case', options.case),
    ...flag('reviewer', ...(options.reviewers ?? [])),
    ...flag('ref', ...(options.refs ?? [])),
    ...flag('against', ...[options.against ?? []].flat()),
    ...flag('focus', options.focus),
    ...flag('author', options.author),
    ...flag('phase', options.phase),
    ...flag('timeout', options.timeout),
    ...flag('max-tokens', options.maxTokens),
    ...flag('feedback', options.feedback),
    ...flag('feedback-to', options.feedbackTo),
    ...flag('config', options.config),
    ...(['blind', 'full', 'post', 'prove'] as const).flatMap((name) => (options[name] ? `--${name}` : [])),
  ].join(' ');
}
