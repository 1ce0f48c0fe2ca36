// Usage: node code-server-entry.cjs FOLDER_OF_ITS_MODULES [OPTION...]
// Stands in for code-server's entry, which loads everything only to fork and load it again, and
// has no option that stops it compressing each message to the window.
const { join } = require('node:path');

const [modules, ...options] = process.argv.slice(2);
const { parse, setDefaults } = require(join(modules, 'cli'));
const { runCodeCli, runCodeServer, shouldSpawnCliProcess } = require(join(modules, 'main'));

setDefaults(parse(options)).then((args) =>
  shouldSpawnCliProcess(args)
    ? runCodeCli(args)
    : runCodeServer({ ...args, 'disable-websocket-compression': true }),
);
