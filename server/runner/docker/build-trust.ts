import { createHash } from 'node:crypto';
import { DockerfileParser } from 'dockerfile-ast';
import { BUNDLE_VARIABLES, EXTRA_ROOT_VARIABLES } from '../../../shared/system-roots';
import { withSystemRoots } from '../../proxy/trust';

const IN_IMAGE = '/etc/lazy-ca';

export interface TrustingBuild {
  text: string;
  /** Files that the text copies, by their path in the context. */
  added: Record<string, string>;
}

/**
 * Has every stage of a Dockerfile trust `pem`. It adds no RUN, so it needs neither a shell nor
 * root, and its variables are ARGs, which end with the build.
 */
export function trustingBuild(text: string, pem: string | null): TrustingBuild {
  if (pem === null) return { text, added: {} };
  // In the name, so that other certificates make another Dockerfile, and so another image.
  const folder = `.lazy-ca-${createHash('sha256').update(pem).digest('hex').slice(0, 16)}`;
  const steps = [
    `COPY ${folder}/ ${IN_IMAGE}/`,
    ...BUNDLE_VARIABLES.map((name) => `ARG ${name}=${IN_IMAGE}/bundle.pem`),
    ...EXTRA_ROOT_VARIABLES.map((name) => `ARG ${name}=${IN_IMAGE}/company.pem`),
    `ARG APT_CONFIG=${IN_IMAGE}/apt.conf`,
  ];
  const stageStarts = DockerfileParser.parse(text)
    .getFROMs()
    .filter((from) => from.getImage() !== 'scratch')
    .map((from) => from.getRange().end.line);
  return {
    text: text
      .split('\n')
      .flatMap((line, index) => (stageStarts.includes(index) ? [line, ...steps] : [line]))
      .join('\n'),
    added: {
      [`${folder}/company.pem`]: pem,
      [`${folder}/bundle.pem`]: withSystemRoots(pem),
      [`${folder}/apt.conf`]: `Acquire::https::CaInfo "${IN_IMAGE}/bundle.pem";\n`,
    },
  };
}
