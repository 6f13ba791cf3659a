import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['web/**', 'test/**'], languageOptions: { globals: globals.browser } },
  { files: ['*.js', 'test/**'], languageOptions: { globals: globals.node } },
];
