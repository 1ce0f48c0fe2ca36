import js from '@eslint/js';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import importX from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const ADAPTERS = ['home', 'store', 'git', 'workspace', 'runner', 'agents', 'proxy', 'config'];
const BELOW_USE_CASES = ['jobs', ...ADAPTERS];

/** For each folder of server/, the other folders of server/ that it may import. */
const USE_CASES = {
  tasks: BELOW_USE_CASES,
  usage: ['tasks', ...BELOW_USE_CASES],
  turns: ['tasks', 'usage', ...BELOW_USE_CASES],
  review: ['tasks', 'usage', 'turns', ...BELOW_USE_CASES],
  merge: ['tasks', 'usage', 'turns', 'review', ...BELOW_USE_CASES],
  forge: ['tasks', 'usage', 'turns', 'review', 'merge', ...BELOW_USE_CASES],
  'hands-on': ['tasks', 'usage', 'turns', 'review', ...BELOW_USE_CASES],
  knowledge: ['tasks', ...BELOW_USE_CASES],
  team: ['tasks', ...BELOW_USE_CASES],
  setup: BELOW_USE_CASES,
};
const SERVER_IMPORTS = {
  ...Object.fromEntries(ADAPTERS.map((adapter) => [adapter, ADAPTERS])),
  ...USE_CASES,
  home: [],
  supervisor: [],
  jobs: ['store', 'home'],
  api: [...Object.keys(USE_CASES), ...BELOW_USE_CASES],
  daemon: ['api', ...Object.keys(USE_CASES), ...BELOW_USE_CASES],
  client: ['home'],
  cli: ['client', 'home'],
};

const message = 'This import points the wrong way; see docs/architecture.md.';
const zones = [
  ...Object.entries(SERVER_IMPORTS).map(([folder, allowed]) => ({
    target: `./server/${folder}`,
    from: './server',
    except: [...new Set([folder, ...allowed])].map((name) => `./${name}`),
    message,
  })),
  { target: './shared', from: ['./server', './extension', './webviews', './test'], message },
  { target: './server', from: ['./extension', './webviews', './test'], message },
  { target: './extension', from: './server', except: ['./client'], message },
  { target: './webviews', from: ['./server', './extension'], message },
];

const SOURCE = ['{shared,server,extension,webviews}/**/*.{ts,tsx}'];

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}', 'test/**'], languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts', '**/*.mts'], extends: [tseslint.configs.recommended] },
  {
    files: SOURCE,
    // The rules that need types are in .oxlintrc.json, since oxlint runs them ten times as fast.
    extends: [tseslint.configs.strict],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createTypeScriptImportResolver()],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones }],
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['shared/**/*.ts'],
    rules: {
      'import-x/no-nodejs-modules': 'error',
      'no-restricted-imports': ['error', 'vscode'],
      'no-restricted-globals': ['error', 'process', 'Buffer', 'window', 'document'],
    },
  },
  {
    files: ['{server/cli,server/client,extension,webviews}/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: ['zod', '**/shared/protocol/*'],
              allowTypeImports: true,
              message: "Clients import the protocol's types; loading its schemas slows start-up.",
            },
          ],
        },
      ],
    },
  },
);
