import { io } from '../util/io.js';

const CODES = { bold: 1, faint: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES | 'plain';

export function wantsColour({ isTTY }: { isTTY?: boolean } = io().stdout, env: NodeJS.ProcessEnv = io().env): boolean {
  return isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}

export function paint(style: Style, text: string): string {
  return style === 'plain' ? text : `\x1b[${CODES[style]}m${text}\x1b[0m`;
}
