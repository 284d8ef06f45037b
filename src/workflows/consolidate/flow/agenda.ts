import { summarizeFinding } from '../../../core/finding.js';
import type { FindingsFile, FlywheelFinding, Priority } from '../../../formats/flywheel/findings.js';
import type { Translated } from '../../../formats/flywheel/from-case.js';

/** A finding to consolidate. `id` is its label in the case, or `F` and its place in the findings file. */
export interface AgendaFinding extends FlywheelFinding {
  id: string;
  /** The permanent id of the case's finding that it stands for, if there is one. */
  finding: string | null;
  /** The words of the plan that it is about. */
  quote?: string | undefined;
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
  /** What a person has settled with `gainsay decide`. It goes into the plan, and is not asked again. */
  decided?: DecidedFinding[];
}

export interface DecidedFinding {
  /** The finding's label. */
  id: string;
  topic: string;
  question: string;
  answer: string;
}

/** The agenda that a case's own open findings make. They keep their labels. */
export function buildCaseAgenda(open: Translated[]): Agenda {
  return {
    findings: open.flatMap(({ source, finding, ratings }) => {
      const quote = summarizeFinding(source).quote ?? undefined;
      return finding ? { id: source.label, finding: source.id, ...finding, quote, ratings } : [];
    }),
    questions: open
      .flatMap(({ source, finding, question }) =>
        question ? { text: question, finding: finding ? null : source.id, raised_by: source.id } : [],
      )
      .map((question, index) => ({ id: `Q${index + 1}`, ...question })),
  };
}

/** The agenda with the case's decided findings on it, in place of any copy of them from a findings file. */
export function withDecided(agenda: Agenda, decided: Translated[]): Agenda {
  const copies = new Set(
    decided.flatMap(({ finding, question }) => [finding && `${finding.title}\n${finding.failure}`, question]),
  );
  // A findings file numbers its own findings, so a label could clash with one of them.
  const taken = new Set(agenda.findings.map(({ id }) => id));
  return {
    findings: agenda.findings.filter(({ title, failure }) => !copies.has(`${title}\n${failure}`)),
    questions: agenda.questions.filter(({ text }) => !copies.has(text)),
    decided: decided.map(({ source }) => {
      const { title, why, fix } = summarizeFinding(source);
      const question = [title, why, fix && `The reviewer proposed: ${fix}`].filter(Boolean).join('\n');
      const id = taken.has(source.label) ? `decided-${source.label}` : source.label;
      return { id, topic: title, question, answer: source.disposition?.text ?? '' };
    }),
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
export function agendaKey({ findings, questions, decided = [] }: Agenda): string {
  return JSON.stringify([
    findings.map(({ id, title, severity, location, failure, fix }) => [id, title, severity, location, failure, fix]),
    questions.map(({ text }) => text),
    decided.map(({ topic, answer }) => [topic, answer]),
  ]);
}
