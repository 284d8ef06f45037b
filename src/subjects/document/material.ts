import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { memoize } from '../../core/memoize.js';
import { type DocumentSetSubject, listDocuments, listFiles } from '../../core/subject.js';
import { isSecretName } from '../../credentials/credential-files.js';
import { maskCredentials } from '../../credentials/mask.js';
import { readObjects } from '../../git/objects.js';
import { listTree } from '../../git/trees.js';
import type { Checkout } from '../../git/work-tree.js';
import { readKept } from '../../ledger/kept.js';
import { decodeText } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { keepPlan, readCurrentPlan } from '../document-set/current-plan.js';
import { findSharedFolder, type Plan } from '../document-set/read-plan.js';
import { findSuspects, reportCredentials } from '../lint/credentials.js';
import { lintDocuments } from '../lint/document.js';
import { lintTaskSpec, withLocations } from '../lint/task-spec.js';
import type { KeptMaterial, Material, Surroundings } from '../material.js';
import { isAgentFile } from '../rules/left-out.js';
import { type Grounder, maskSnapshot } from '../rules/snapshot.js';
import { safeCopy } from '../safe-copy.js';
import { safeWorkTree } from '../secrets.js';
import { openCheckout, type Selector } from '../select.js';
import { choosePrompt, guessPhase } from './choose-prompt.js';
import { withOpenBoxes } from './open-boxes.js';
import type { Document } from './read-document.js';
import { refuseSecrets } from './refuse-to-send.js';

/* One document and a set of them are sent, searched and copied alike, so both kinds load this file. */

export function readMaterial({ workspace, view, scratch }: Surroundings, selector: Selector): Material {
  const plan = readCurrentPlan(workspace, view, selector);
  refuseSecrets(workspace, plan.documents);
  return planMaterial(workspace, plan, workspace.repo && openCheckout(workspace, scratch, false));
}

export function reopenMaterial(workspace: Workspace, _scratch: string, subject: Plan['subject']): KeptMaterial {
  const documents = listDocuments(subject).map((file) => {
    const text = readKept(workspace.store, 'revisions', file.digest) ?? '';
    return { subject: file, text, numbered: text, hasEditedSection: false };
  });
  return planMaterial(workspace, { subject, documents, excluded: [] }, null);
}

export function documentMaterial(workspace: Workspace, document: Document): Material {
  return planMaterial(workspace, { subject: document.subject, documents: [document], excluded: [] }, null);
}

/** `checkout` is the project that the plan is about, if reviewers may see one. */
function planMaterial(workspace: Workspace, plan: Plan, checkout: Checkout | null): Material {
  const { subject, documents } = plan;
  const paths = listFiles(subject);
  // Reviewers need not know where on this machine a file outside the repository is.
  const outside = findSharedFolder(paths.filter((path) => isAbsolute(path)));
  const shownName = (path: string): string => (isAbsolute(path) ? path.slice(outside.length) : path);
  const numbered = new Map(documents.map((one) => [one.subject.path, maskCredentials(one.numbered)]));
  const pieces = documents.map(({ subject: { path }, text }) => ({
    path,
    title: `subject: ${shownName(path)}`,
    text: maskCredentials(text),
  }));
  const project = memoize((within: Checkout) => {
    const { tree, withheld } = safeWorkTree(within);
    const files = listTree(within, tree);
    return { tree, files, paths: [...files.keys(), ...withheld.keys()] };
  });

  function readOther(other: string): string | null {
    const version = checkout && !isSecretName(other) && project(checkout).files.get(other);
    const [blob] = version ? readObjects(checkout, [version.id]) : [];
    return blob ? decodeText(blob.content) : null;
  }

  return {
    subject: withOpenBoxes(plan),
    overview: '',
    pieces,
    leftOut: [],
    untracked: [],
    excluded: plan.excluded,
    notUtf8: [],
    defaultPhase: subject.kind === 'task-spec' ? 'plan' : guessPhase(paths),
    choosePrompt: (phase) => choosePrompt(subject, phase),
    hasEditedSection: documents.some(({ hasEditedSection }) => hasEditedSection),
    snapshot: maskSnapshot({
      subjectPaths: paths,
      paths: () => (checkout ? project(checkout).paths : []),
      read: (wanted) => numbered.get(wanted) ?? readOther(wanted),
      extendGrounder(ground) {
        if (subject.kind === 'documents') return preferOwnFiles(ground, subject);
        const { path } = subject;
        return subject.kind === 'task-spec' ? withLocations(ground, { path, text: numbered.get(path) ?? '' }) : ground;
      },
    }),
    lint: (phase) => [
      ...reportCredentials(
        documents.map(({ subject: { path }, numbered: text }) => ({ path, suspects: findSuspects(path, text) })),
      ),
      ...(subject.kind === 'task-spec'
        ? lintTaskSpec(subject.path, pieces[0]?.text ?? '')
        : lintDocuments(numbered, phase, checkout && !isAbsolute(subject.path) ? project(checkout).paths : null)),
    ],
    copyTo(folder) {
      if (checkout) safeCopy(checkout, project(checkout).tree, folder);
      for (const { path, text } of pieces) {
        const copy = join(folder, shownName(path));
        mkdirSync(dirname(copy), { recursive: true });
        rmSync(copy, { force: true, recursive: true });
        if (!isAgentFile(shownName(path))) writeFileSync(copy, text, { mode: 0o444 });
      }
    },
    retain: () => keepPlan(workspace, plan),
  };
}

/** A reviewer that cites `plan.md` means the set's own, even if the repository has another at its root. */
function preferOwnFiles(ground: Grounder, subject: DocumentSetSubject): Grounder {
  const paths = new Set(listFiles(subject));
  return (cited) => {
    const path = posix.join(subject.path, cited.path ?? '');
    const own = paths.has(path) ? ground({ ...cited, path }) : null;
    if (own && own.grounding !== 'missing') return own;
    const asCited = ground(cited);
    return own && asCited.grounding === 'missing' ? own : asCited;
  };
}
