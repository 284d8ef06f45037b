import { join } from 'node:path';
import { installOnce } from '../support/install-once.js';

/** Installs GitHub's description of its REST API, about 400 MB. */
export default function setup(project) {
  const modules = installOnce('github', { '@octokit/openapi': '24.0.0' });
  project.provide('restDescription', join(modules, '@octokit/openapi/generated/api.github.com.json'));
}
