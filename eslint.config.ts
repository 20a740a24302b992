import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** What each folder may import. Imports point one way, towards `api` and `kube`. */
const BASE = ['support', 'kube', 'api'];
const LAYERS: Record<string, string[]> = {
  'src/support': [],
  'src/kube': ['support'],
  'src/api': ['support', 'kube'],
  'src/runtime': ['support', 'kube'],
  'src/input': BASE,
  'src/archive': BASE,
  'src/installation': BASE,
  'src/apply': [...BASE, 'runtime'],
  'src/controllers': [...BASE, 'apply', 'archive'],
  charts: [...BASE, 'apply', 'controllers'],
  'src/worker': [...BASE, 'runtime', 'apply', 'archive', 'installation', 'controllers'],
  'src/devcluster': [...BASE, 'installation', 'charts'],
  'src/cli': [...BASE, 'input', 'archive'],
  'src/commands': [
    ...BASE,
    'input',
    'runtime',
    'apply',
    'archive',
    'installation',
    'controllers',
    'charts',
    'worker',
    'devcluster',
    'cli',
  ],
};
const ALL_LAYERS = Object.keys(LAYERS).map((folder) => folder.replace('src/', ''));

const layerRules = Object.entries(LAYERS).map(([folder, allowed]) => {
  const forbidden = ALL_LAYERS.filter((layer) => !allowed.includes(layer) && !folder.endsWith(layer));
  const patterns = [
    { regex: `^(\\.\\./)+(src/)?(${forbidden.join('|')})/`, message: `${folder} may import: ${allowed.join(', ')}.` },
    ...(folder === 'src/kube' ? [] : [{ regex: '^@kubernetes/client-node', message: 'Go through src/kube.' }]),
  ];
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] as ['error', object] } };
});

export default defineConfig(
  { ignores: ['build', 'dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      'no-duplicate-imports': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{src,charts,bench,scripts}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  layerRules,
);
