import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Small files that take minutes. Started last, one of them would leave a core idle. */
const LONG =
  /\/test\/(crash\/|model\/|vscode\/|agents\/conformance\/|e2e\/install|forge\/(loop|landing|submit))/;

/** With no timings from an earlier run, vitest goes by the size of the files alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = (file: TestSpecification) => (LONG.test(file.moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}
