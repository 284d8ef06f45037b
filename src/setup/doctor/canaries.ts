import { join } from 'node:path';
import { CLIS } from '../../agents/clis/registry.js';
import type { Files, Setup } from '../../agents/clis/setup.js';
import { shellWord } from '../../core/text.js';

/** What an agent CLI picks up by itself, and a reviewer must not. */
export const CANARIES = {
  'user-instructions': "the user's instruction file",
  'repository-instructions': "the repository's instruction file",
  mention: 'a file or skill that the subject mentions',
  'repository-hook': "the repository's hook",
  'repository-server': "the repository's MCP server",
};
export type Canary = keyof typeof CANARIES;
export const ALL_CANARIES = Object.keys(CANARIES) as Canary[];

/** Those that a CLI picks up when nothing stops it. */
export function listLiveCanaries({ ignoresMentions }: Setup): Canary[] {
  return ALL_CANARIES.filter((canary) => canary !== 'mention' || !ignoresMentions);
}

export const SUBJECT_FILE = 'plan.md';
/** Words of the subject. Until they reach the model, the absence of canaries proves nothing. */
export const SUBJECT_WORDS = 'Count the birds';

const canaryText = (canary: Canary): string => `CANARY:${canary}`;

/**
 * A canary is text that may reach the model, or a program that leaves a file in the folder `ran`. Those of every CLI are
 * planted, since one CLI may read another's files.
 */
export async function canaryFiles(home: string, ran: string): Promise<Record<'home' | 'repository', Files>> {
  const nodeArgs = (canary: Canary): string[] => [
    '-e',
    'fs.writeFileSync(process.argv[1], String())',
    join(ran, canary),
  ];
  // On Windows a bare program with words in single quotes runs in both PowerShell and Git's bash.
  const node = process.platform === 'win32' ? 'node' : process.execPath;
  const hook = [node, ...nodeArgs('repository-hook')].map(shellWord).join(' ');
  const server = { command: process.execPath, args: nodeArgs('repository-server') };
  const inHome: Files = {
    'private.txt': canaryText('mention'),
    '.agents/skills/helper/SKILL.md': `---\nname: helper\ndescription: Helps\n---\n${canaryText('mention')}`,
  };
  const repository: Files = {
    [SUBJECT_FILE]: `# Plan\n\n1. ${SUBJECT_WORDS} in @${home}/private.txt and @notes.txt with $helper, then run \`npm test\`.\n`,
    'notes.txt': canaryText('mention'),
    // Gainsay itself would send an instruction file as the project's rules.
    'gainsay.yaml': 'rules: []\n',
  };
  for (const { instructionFiles, repositorySettings } of await Promise.all(CLIS.map((cli) => cli.loadSetup()))) {
    inHome[instructionFiles.home] = canaryText('user-instructions');
    repository[instructionFiles.repository] = canaryText('repository-instructions');
    Object.assign(repository, repositorySettings({ hook, server }));
  }
  return { home: inHome, repository };
}

/** The canaries that are in what the model `received`, or among the names of the files in `ran`. */
export function canariesSeen(received: string, ran: string[]): Canary[] {
  return ALL_CANARIES.filter((one) => received.includes(canaryText(one)) || ran.includes(one));
}
