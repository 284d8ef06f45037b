import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/* Scripted models behind `cmd:`. Every reply in the tests is model-written. */

const SCRIPT = `folder="\${0%/*}"
n=1
until (set -C; : > "$folder/call-$n") 2>/dev/null; do n=$((n + 1)); done
cat > "$folder/call-$n"
step="$folder/step-$n"
[ -e "$step" ] || step="$folder/step-last"
. "$step"
`;

export function finding(title, more = {}) {
  return {
    title,
    severity: 'major',
    path: null,
    line: null,
    quote: null,
    why: '',
    fix: '',
    needs_person: false,
    ...more,
  };
}

export function approve(more = {}) {
  return { verdict: 'approve', rating: 5, summary: 'Sound.', findings: [], ...more };
}

export function changes(...findings) {
  return { verdict: 'changes', rating: 2, summary: 'Not yet.', findings };
}

/** A step that runs shell code in place of printing a reply. */
export function shell(code) {
  return { shellCode: code };
}

/**
 * A model that gives `steps` in turn, and the last one from then on: each an object (sent as JSON), a text or `shell(…)`.
 * `flags` puts it on a panel, `spec` is its `NAME=cmd:…`, and `calls()` is what it has been sent.
 */
export function model(host, name, ...steps) {
  const folder = join(host.base, 'models', name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'run'), SCRIPT);
  const calls = () =>
    readdirSync(folder)
      .filter((file) => file.startsWith('call-'))
      .map((_, at) => readFileSync(join(folder, `call-${at + 1}`), 'utf8'));
  const scripted = {
    command: `cmd:sh ${folder}/run`,
    spec: `${name}=cmd:sh ${folder}/run`,
    flags: ['--reviewer', `${name}=cmd:sh ${folder}/run`],
    calls,
    wasCalled: () => existsSync(join(folder, 'call-1')),
    /** Sets the steps from the next call on. */
    will(...next) {
      const made = calls().length;
      next.forEach((step, at) => {
        const reply = join(folder, `reply-${made + at + 1}`);
        writeFileSync(reply, typeof step === 'string' ? step : JSON.stringify(step));
        const code = step.shellCode ?? `cat '${reply}'`;
        for (const file of [`step-${made + at + 1}`, 'step-last']) writeFileSync(join(folder, file), code);
      });
      return scripted;
    },
  };
  return scripted.will(...steps);
}
