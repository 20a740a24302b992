import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const CLIENT_LIBRARY = { regex: '^@kubernetes/client-node', message: 'Go through src/kube.' };
const PURE = 'src/team is pure and synchronous: read in the controller, and pass the value in.';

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
  // Jest loads these as CommonJS.
  { files: ['test/support/jest/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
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
  // test/unit/layout.test.ts has the import order.
  {
    files: ['{src,charts}/**'],
    ignores: ['src/kube/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [CLIENT_LIBRARY] }] },
  },
  {
    files: ['src/team/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            CLIENT_LIBRARY,
            { regex: '^node:(?!crypto$)|/kube/(client|transport|discovery)|/apply/(reader|watch)', message: PURE },
            { regex: '/apply/(reconcile|execute)|/runtime/', allowTypeImports: true, message: PURE },
          ],
        },
      ],
      'no-restricted-globals': [
        'error',
        ...['Promise', 'performance', 'process', 'setTimeout', 'fetch'].map((name) => ({ name, message: PURE })),
      ],
      'no-restricted-syntax': [
        'error',
        { selector: ':function[async=true]', message: PURE },
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: PURE },
        { selector: 'MemberExpression[object.name=/^(Date|Math)$/][property.name=/^(now|random)$/]', message: PURE },
      ],
    },
  },
);
