const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e|testdata|fixtures?|__(?:tests|mocks|snapshots|fixtures)__)\//i;
const TEST_NAME = /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py)$|[._-](?:tests?|spec)(?:-d)?\.\w+$/i;
const TEST_CLASS = /[a-z\d](?:Tests?|Spec)\.\w+$/;

/** Whether a path is a test or a test's data, by the names that the usual test runners look for. */
export function isTestFile(path: string): boolean {
  return [TEST_FOLDER, TEST_NAME, TEST_CLASS].some((pattern) => pattern.test(path));
}

/** Whether a shell line has this path, from the project's root, as one of its words. */
export function namesPath(command: string, path: string): boolean {
  return command.split(/[\s'"=;&|()<>]+/).some((word) => word.replace(/^\.\//, '') === path);
}
