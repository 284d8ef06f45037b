import type { FindingsFile, FlywheelFinding, Priority } from '../../../formats/flywheel/findings.js';
import type { Translated } from '../../../formats/flywheel/from-case.js';

/** A finding to consolidate. `id` is its label in the case, or `F` and its place in the findings file. */
export interface AgendaFinding extends FlywheelFinding {
  id: string;
  /** The permanent id of the case's finding that it stands for, if there is one. */
  finding: string | null;
  /** What each reviewer made of it. A findings file does not say. */
  ratings: { reviewer: string; severity: Priority | 'question' }[];
}

export interface OpenQuestion {
  /** `Q1`, `Q2`… */
  id: string;
  text: string;
  /** The permanent id of the case's finding that it settles, if there is one. */
  finding: string | null;
  /** The permanent id of the finding that raises it, whether or not there is also something to integrate. */
  raised_by?: string | undefined;
}

/** What a review left to be dealt with. */
export interface Agenda {
  findings: AgendaFinding[];
  questions: OpenQuestion[];
}

/** The agenda that a case's own open findings make. They keep their labels. */
export function buildCaseAgenda(open: Translated[]): Agenda {
  return {
    findings: open.flatMap(({ source, finding, ratings }) =>
      finding ? { id: source.label, finding: source.id, ...finding, ratings } : [],
    ),
    questions: open
      .flatMap(({ source, finding, question }) =>
        question ? { text: question, finding: finding ? null : source.id, raised_by: source.id } : [],
      )
      .map((question, index) => ({ id: `Q${index + 1}`, ...question })),
  };
}

/** The agenda in a findings file. What was exported from the case is recognised, so that it is answered there too. */
export function buildFileAgenda(file: FindingsFile, open: Translated[]): Agenda {
  const own = buildCaseAgenda(open);
  const findings = new Map(own.findings.map((finding) => [`${finding.title}\n${finding.failure}`, finding]));
  const questions = new Map(own.questions.map((question) => [question.text, question]));
  return {
    findings: file.findings.map((finding, index) => {
      const known = findings.get(`${finding.title}\n${finding.failure}`);
      // A severity that was changed in the file has been settled.
      const ratings = known?.severity === finding.severity ? known.ratings : [];
      return { id: `F${index + 1}`, finding: known?.finding ?? null, ...finding, ratings };
    }),
    questions: [...new Set(file.open_questions.filter((text) => text.trim() !== ''))].map((text, index) => ({
      id: `Q${index + 1}`,
      text,
      finding: questions.get(text)?.finding ?? null,
      raised_by: questions.get(text)?.raised_by,
    })),
  };
}

/** Equal for two agendas that ask for the same, wherever each came from. */
export function agendaKey({ findings, questions }: Agenda): string {
  return JSON.stringify([
    findings.map(({ id, title, severity, location, failure, fix }) => [id, title, severity, location, failure, fix]),
    questions.map(({ text }) => text),
  ]);
}
