import { REQUIREMENT_STATUSES } from '../../core/requirements.js';
import { followUpSchema, SEVERITIES } from '../../core/review.js';

/** Strict structured output wants every property required and no others allowed; what is optional is nullable. */
function closedObject<Properties extends Record<string, object>>(properties: Properties) {
  return { type: 'object' as const, properties, required: Object.keys(properties), additionalProperties: false };
}

const finding = closedObject({
  title: { type: 'string', description: 'The problem, in one line.' },
  severity: { type: 'string', enum: [...SEVERITIES] },
  path: { type: ['string', 'null'], description: 'The file, as the packet names it.' },
  line: { type: ['integer', 'null'] },
  quote: { type: ['string', 'null'], description: 'Exact text from the subject; null for an omission.' },
  why: { type: 'string', description: 'What goes wrong, and when.' },
  fix: { type: 'string', description: 'The correction, or the decision that is needed.' },
  needs_person: { type: 'boolean', description: 'True if only a person may settle this.' },
  repeats: { type: ['string', 'null'], description: 'The label of an earlier finding that this raises again.' },
});

const followUp = closedObject({
  id: { type: 'string', description: 'The label of a finding from an earlier round.' },
  status: { type: 'string', enum: followUpSchema.shape.status.options },
  why: { type: 'string' },
});

/** The reply that reviewers are asked for, as JSON Schema. */
export const REPLY_SCHEMA = closedObject({
  verdict: { type: 'string', enum: ['approve', 'changes', 'comment'] },
  rating: { type: ['integer', 'null'], description: 'From 1 (unsafe or incoherent) to 5 (ready).' },
  summary: { type: 'string' },
  findings: { type: 'array', items: finding },
  earlier: { type: 'array', items: followUp },
  notes: { type: 'array', items: { type: 'string' }, description: 'Remarks that are not findings.' },
});

const requirement = closedObject({
  id: { type: 'string', description: 'As the requirements block gives it.' },
  status: { type: 'string', enum: [...REQUIREMENT_STATUSES] },
  path: { type: ['string', 'null'] },
  quote: { type: ['string', 'null'], description: 'Exact text from the code, never from the plan.' },
  why: { type: 'string' },
});

/** The reply that is asked for when a change is held to a plan. */
export const AGAINST_SCHEMA = closedObject({
  ...REPLY_SCHEMA.properties,
  requirements: { type: 'array', items: requirement },
  unplanned: { type: 'array', items: finding, description: 'Work that the plan did not ask for.' },
});
