import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** What each folder may import. Imports point one way, towards `api` and `kube`. */
const LAYERS: Record<string, string[]> = {
  'src/support': [],
  'src/kube': ['support'],
  'src/api': ['support', 'kube'],
  'src/local': ['support'],
  'src/input': ['support', 'kube', 'api'],
  'src/runtime': ['support', 'kube'],
  'src/engine': ['support', 'kube', 'api', 'runtime'],
  'src/teamspace': ['support', 'kube', 'api', 'engine'],
  'src/webapp': ['support', 'kube', 'api', 'engine', 'teamspace'],
  charts: ['support', 'kube', 'api', 'engine', 'teamspace', 'webapp'],
  'src/worker': ['support', 'kube', 'api', 'runtime', 'engine', 'teamspace', 'webapp'],
  'src/admin': ['support', 'kube', 'api', 'input', 'engine', 'teamspace', 'webapp', 'charts'],
  'src/dev': ['support', 'kube', 'api', 'local', 'charts'],
};
const ALL_LAYERS = [...Object.keys(LAYERS).map((folder) => folder.replace('src/', '')), 'cli'];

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
