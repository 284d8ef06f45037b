import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { team } from '../ledger/clones.js';
import { approve, model } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { programPath } from '../support/sandbox.js';

export const SETTINGS = 'feedback: off\npolicy:\n  signers: signers\n  max_rounds: 9\n';

/** Three clones under `policy.signers`: `ci` may sign rounds, `maintainer` anything, and `author` has an unlisted key. */
export function signingTeam() {
  const { first: maintainer, origin, clone } = team({ 'plan.md': PLAN });
  symlinkSync(programPath('ssh-keygen'), `${maintainer.bin}/ssh-keygen`);
  const keys = Object.fromEntries(
    ['ci', 'maintainer', 'author'].map((name) => {
      const file = `${maintainer.home}/${name}`;
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file]);
      return [name, { file, publicKey: maintainer.read(`${file}.pub`).trim() }];
    }),
  );
  const signers = `ci@example.com namespaces="gainsay-round" ${keys.ci.publicKey}\nmaintainer@example.com ${keys.maintainer.publicKey}\n`;
  maintainer.commit({ signers, 'gainsay.yaml': SETTINGS });
  maintainer.git('push', '-q', 'origin', 'main');
  const clones = { maintainer, ci: clone('ci'), author: clone('author') };
  for (const [name, repo] of Object.entries(clones)) {
    repo.git('config', 'gpg.format', 'ssh');
    repo.git('config', 'user.signingkey', keys[name].file);
  }
  const critic = model(maintainer, 'critic', approve());
  return {
    ...clones,
    ...{ origin, clone, keys, signers, critic },
    review: (repo, reply, ...flags) => repo.json('review', 'plan.md', ...critic.will(reply).flags, ...flags),
    /** Sends the ledger from one clone to another. */
    async share(from, to) {
      for (const repo of [from, to]) await repo.gainsay('sync');
    },
    /** Flags under which the author's own key is accepted, so that Gainsay signs with it. */
    trustingAuthor() {
      maintainer.write('../own/signers', `${signers}author@example.com ${keys.author.publicKey}\n`);
      return ['--config', maintainer.write('../own/config.yaml', SETTINGS)];
    },
  };
}
