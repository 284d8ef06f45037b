import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { schema as published } from '@octokit/graphql-schema';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { inject } from 'vitest';

/* GitHub's published descriptions of its two APIs, which judge both Gainsay's requests and the mock's replies. */

const require = createRequire(import.meta.url);
const { buildClientSchema, graphql } = require('graphql');
const graphSchema = buildClientSchema(published.json, { assumeValid: true });
const { paths, components } = JSON.parse(
  readFileSync(inject('restDescription'), 'utf8'),
  // Ajv refuses OpenAPI's "nullable" where there is no type for it to widen.
  (_, part) =>
    part?.nullable === true && !part.type ? { anyOf: [{ type: 'null' }, { ...part, nullable: undefined }] } : part,
);

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, code: { optimize: false } }));
ajv.addSchema({ components }, 'github');
const validators = new Map();

const resolved = (part) =>
  part?.$ref
    ? part.$ref
        .split('/')
        .slice(2)
        .reduce((within, key) => within[key], components)
    : part;

function faultsOf(schema, value, what) {
  const text = JSON.stringify(schema).replaceAll('"#/components/', '"github#/components/');
  if (!validators.has(text)) validators.set(text, ajv.compile(JSON.parse(text)));
  const validate = validators.get(text);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

const operationOf = (route) => paths[route.split(' ')[1]][route.split(' ')[0].toLowerCase()];

/** What is wrong with a request to a route such as `GET /user`. A field that GitHub does not describe is a fault. */
export function requestFaults(route, { parameters, body }) {
  const operation = operationOf(route);
  const described = new Map(operation.parameters.map(resolved).map(({ name, schema }) => [name, schema]));
  const schema = operation.requestBody?.content['application/json'].schema;
  return [
    ...Object.entries(parameters).flatMap(([name, value]) =>
      faultsOf(described.get(name) ?? false, /^\d+$/.test(value) ? Number(value) : value, `${route}, ${name}`),
    ),
    ...(schema ? faultsOf({ ...schema, additionalProperties: false }, body, route) : []),
  ];
}

/** Any route may give the errors that are common to all, such as 401 and 429. */
export function replyFaults(route, status, body) {
  const described = resolved(operationOf(route).responses[status])?.content['application/json'].schema;
  const schema = described ?? (status >= 400 && { $ref: '#/components/schemas/basic-error' });
  return faultsOf(schema, body, `${route}, reply ${status}`);
}

/** GitHub's own example of a reply, for the many fields that no test cares about. */
export function exampleOf(route, status) {
  const [example] = Object.values(operationOf(route).responses[status].content['application/json'].examples);
  return structuredClone(resolved(example).value);
}

/** Runs a query on the real schema, which refuses a wrong query and a wrong value alike. */
export function execute({ query, variables }, rootValue) {
  return graphql({ schema: graphSchema, source: query, variableValues: variables, rootValue });
}
