import { type RequirementAnswer, requirementAnswerSchema } from '../../core/requirements.js';
import { asList, firstText, lowerCaseFields } from './json-values.js';

/** The entries of a reply's `requirements`. One whose status is not understood is left out, and so is unanswered. */
export function readRequirementAnswers(value: unknown): RequirementAnswer[] {
  return asList(value).flatMap((entry) => {
    const own = lowerCaseFields(entry);
    // Some models put the quote under `evidence`, as a text or with its place.
    const { id, path, file, line, quote, evidence, why } = { ...lowerCaseFields(asList(own.evidence)[0]), ...own };
    const status = requirementAnswerSchema.shape.status.safeParse(firstText(own.status).trim().toLowerCase()).data;
    const number = Number.parseInt(firstText(line).slice(0, 7), 10);
    if (!status) return [];
    return {
      id: firstText(id).trim(),
      status,
      path: firstText(path, file).trim() || null,
      line: number > 0 ? number : null,
      quote: firstText(quote, evidence) || null,
      why: firstText(why).trim(),
      grounded: false,
    };
  });
}
