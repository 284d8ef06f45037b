import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { memoize } from '../../core/memoize.js';
import type { DocumentSubject } from '../../core/subject.js';
import { isSecretName } from '../../credentials/credential-files.js';
import { maskCredentials } from '../../credentials/mask.js';
import { readObjects } from '../../git/objects.js';
import { listTree } from '../../git/trees.js';
import type { Checkout } from '../../git/work-tree.js';
import { keep, readKept } from '../../ledger/kept.js';
import { decodeText } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { findSuspects, reportCredentials } from '../lint/credentials.js';
import { lintDocument } from '../lint/document.js';
import { lintTaskSpec, withLocations } from '../lint/task-spec.js';
import type { KeptMaterial, Material, Surroundings } from '../material.js';
import { isAgentFile } from '../rules/left-out.js';
import { maskSnapshot } from '../rules/snapshot.js';
import { safeCopy } from '../safe-copy.js';
import { safeWorkTree } from '../secrets.js';
import { openCheckout, type Selector } from '../select.js';
import { chooseFocus, guessPhase } from './focus.js';
import type { Document } from './read-document.js';
import { readShareable } from './shareable.js';

export function readMaterial({ workspace, view, scratch }: Surroundings, { file = '' }: Selector): Material {
  const document = readShareable(workspace, view, file);
  return documentMaterial(workspace, document, workspace.repo && openCheckout(workspace, scratch, false));
}

export function reopenMaterial(workspace: Workspace, _scratch: string, subject: DocumentSubject): KeptMaterial {
  const text = readKept(workspace.store, 'revisions', subject.digest) ?? '';
  return documentMaterial(workspace, { subject, text, numbered: text, hasEditedSection: false }, null);
}

/** `checkout` is the project that the document is about, if reviewers may see one. */
export function documentMaterial(workspace: Workspace, document: Document, checkout: Checkout | null): Material {
  const { subject, hasEditedSection } = document;
  const [text, numbered] = [maskCredentials(document.text), maskCredentials(document.numbered)];
  const { path } = subject;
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
    subject,
    overview: '',
    pieces: [{ path, title: `subject: ${isAbsolute(path) ? basename(path) : path}`, text }],
    leftOut: [],
    untracked: [],
    nested: [],
    notUtf8: [],
    defaultPhase: guessPhase(subject),
    focus: (phase) => chooseFocus(subject, phase),
    hasEditedSection,
    snapshot: maskSnapshot({
      subjectPaths: [path],
      paths: () => (checkout ? project(checkout).paths : []),
      read: (wanted) => (wanted === path ? numbered : readOther(wanted)),
      extendGrounder: (ground) =>
        subject.kind === 'task-spec' ? withLocations(ground, { path, text: numbered }) : ground,
    }),
    lint: (phase) => [
      ...reportCredentials([{ path, suspects: findSuspects(path, document.numbered) }]),
      ...(subject.kind === 'task-spec'
        ? lintTaskSpec(path, text)
        : lintDocument({
            path,
            text: numbered,
            isPlan: phase !== 'specify' && /plan/i.test(`${path} ${/^# .*/m.exec(text)?.[0] ?? ''}`),
            files: checkout && !isAbsolute(path) ? project(checkout).paths : null,
          })),
    ],
    copyTo(folder) {
      if (checkout) safeCopy(checkout, project(checkout).tree, folder);
      const copy = join(folder, isAbsolute(path) ? basename(path) : path);
      mkdirSync(dirname(copy), { recursive: true });
      rmSync(copy, { force: true, recursive: true });
      if (!isAgentFile(copy.slice(folder.length))) writeFileSync(copy, text, { mode: 0o444 });
    },
    retain: () => void keep(workspace.store, 'revisions', document.text),
  };
}
