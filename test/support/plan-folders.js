/* Plans in the layouts of Spec Kit, OpenSpec and Kiro. Their words are model-written. */

export const SPEC_KIT = 'specs/002-export';
export const SPEC_KIT_FILES = {
  [`${SPEC_KIT}/spec.md`]:
    '# Exports\n\n- **FR-001**: The system MUST write one CSV file.\n- **FR-002**: The system MUST keep exports for 30 days.\n',
  [`${SPEC_KIT}/plan.md`]: '# Plan\n\nStream the rows to a file, and delete it after 7 days.\n',
  [`${SPEC_KIT}/tasks.md`]: '# Tasks\n\n- [ ] T001 Write the exporter\n- [ ] T002 [P] Expire old files\n',
};

export const OPENSPEC = 'openspec/changes/add-export';
export const OPENSPEC_FILES = {
  [`${OPENSPEC}/proposal.md`]: '## Why\n\nPeople want their rows.\n\n## What Changes\n\n- Add an export\n',
  [`${OPENSPEC}/specs/export/spec.md`]:
    '## ADDED Requirements\n\n### Requirement: CSV export\n\nThe system SHALL write CSV.\n\n#### Scenario: One row\n\n- **WHEN** asked\n- **THEN** it writes\n\n## REMOVED Requirements\n\n### Requirement: XML export\n\n**Reason**: Unused.\n',
  [`${OPENSPEC}/tasks.md`]: '## 1. Build\n\n- [x] 1.1 Write the exporter\n- [ ] 1.2 Test it\n',
};

const KIRO = '.kiro/specs/export';
export const KIRO_FILES = {
  [`${KIRO}/requirements.md`]:
    '## Glossary\n\n- **Row**: A record\n\n## Requirements\n\n### Requirement 1\n\n**User Story:** As a user, I want my rows.\n\n#### Acceptance Criteria\n\n1. WHEN asked THEN the system SHALL write CSV\n2. IF it fails THEN the system SHALL say so\n',
  [`${KIRO}/tasks.md`]:
    '- [ ] 1. Build the exporter\n  - [ ] 1.1 Write rows\n    - _Requirements: 1.1_\n  - [ ]* 1.2 Test it\n',
};
