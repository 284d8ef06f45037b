import { join } from 'node:path';
import { bundleAction } from '../../scripts/bundle.js';
import { installOnce } from '../support/install-once.js';

/** Installs GitHub's description of its REST API, about 400 MB, and bundles the Action. */
export default async function setup(project) {
  const modules = installOnce('github', { '@octokit/openapi': '24.0.0' });
  project.provide('restDescription', join(modules, '@octokit/openapi/generated/api.github.com.json'));
  await bundleAction(join(project.getProvidedContext().dist, 'action'));
}
