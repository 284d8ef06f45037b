import { summarizeFinding } from '../../core/finding.js';
import { type History, rejectionsByPeople } from '../../core/obstacles.js';
import { oneLine, shortened } from '../../core/text.js';

const RULING_LENGTH = 4000;

/** What people have ruled on this work, for reviewers: the rejections that stand, and every decision on a finding. */
export function rulingsByPeople(history: History): string[] {
  const rejections = rejectionsByPeople(history).map(({ verdict }) => {
    const which = verdict.subject?.digest === history.digest ? 'this revision' : 'an earlier revision';
    return `A person rejected ${which}: ${verdict.message}`;
  });
  const decisions = history.cases
    .flatMap(({ findings }) => findings)
    .flatMap((finding) => {
      const decision = finding.answers.findLast(({ disposition }) => disposition.workflow === 'decide')?.disposition;
      if (decision?.workflow !== 'decide') return [];
      const title = oneLine(summarizeFinding(finding).title);
      return `A person ${decision.override ? 'accepted the risk of' : 'decided'} "${title}": ${decision.text}`;
    });
  return [...rejections, ...decisions].map((text) => shortened(text, RULING_LENGTH));
}
