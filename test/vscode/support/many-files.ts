/** A shell agent that commits `count` small files, each at the path that `awk` prints for its `n`. */
export function writesManyFiles(count: number, path: string) {
  const paths = `seq 0 ${count - 1} | awk '{ n = $1; printf(${path}); print "" }'`;
  return `${paths} | sed 's,/[^/]*$,,' | sort -u | xargs mkdir -p
    ${paths} | while read file; do echo "// $file" > "$file"; done
    commit "Write ${count} files"`;
}

/** Fifty files to a folder, and ten folders to a package. */
export const IN_PACKAGES = '"packages/p%d/m%d/file-%d.js", n / 500, n / 50, n';
export const IN_ONE_FOLDER = '"generated/file-%d.js", n';
