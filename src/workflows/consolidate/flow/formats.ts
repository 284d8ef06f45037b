import type { ConsolidateInput } from './contract.js';
import { markdownFormat } from './markdown/markdown-plan.js';
import type { PlanFormat } from './plan.js';
import { taskSpecFormat } from './task-spec/spec-plan.js';

export const FORMATS: Record<ConsolidateInput['format'], PlanFormat> = {
  'task-spec': taskSpecFormat,
  markdown: markdownFormat,
};
