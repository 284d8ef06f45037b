import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DRAFT, NO_QUESTION, question, reply, revision } from '../workflows/consult/script.js';
import { CLIS, setUp } from './clis.js';

test.each(Object.entries(CLIS))(
  'gainsay consult with %s as author, which reads and cannot write',
  async (name, cli) => {
    const steps = [];
    const { server, repo } = await setUp(name, (_, index) => steps[index], {
      'src/report.js': 'CANARY-LISTED',
      'a.txt': 'CANARY-READ',
    });
    steps.push(
      cli.read('a.txt'),
      cli.write(repo.path('new.txt')),
      ...[question(), NO_QUESTION, DRAFT].map((json) => ({ json })),
      { text: reply(4, 'REVISE', ['No header row']) },
      { json: { self_resolvable: ['F1'], decisions: [] } },
      { json: revision(['F1']) },
    );
    const answer = (words, { step }) => repo.json('answer', 'add-csv-export', words, '--step', step.id);

    const asked = await repo.json('consult', 'Add CSV export', '--author', name, '--stop-at', '4');
    expect(asked).toMatchObject({ code: 4, step: { text: expect.stringContaining('Question 1: Which separator') } });
    expect(server.requests[1].body).toContain('CANARY-READ');
    const done = await answer('1', await answer('2', asked));
    expect(done).toMatchObject({
      code: 0,
      stop_reason: 'target-met',
      plan: join(repo.home, '.consultant/add-csv-export/plan.md'),
    });
    expect(repo.read(done.plan)).toContain('Handle point 1.');
    expect(server.requests[5].body).toContain('CANARY-LISTED');
    expect(server.requests[5].body).not.toMatch(/CANARY-READ|Spreadsheet users/);
    expect(repo.git('status', '--porcelain')).toBe('');
  },
);
