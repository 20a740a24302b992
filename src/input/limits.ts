/** Input past these bounds is refused before it can use up the memory. docs/reference/input.md states them. */
export const MAX_MEBIBYTES = 32;
export const MAX_DEPTH = 100;
/** The parser holds a whole document at once, at over a hundred bytes for each word, sign and run of blanks. */
export const MAX_DOCUMENT_TOKENS = 5_000_000;
/** What all the aliases of the input may stand for, in values. */
export const MAX_ALIASED_VALUES = 1_000_000;
/** Long text counts as one more value for each run of this many characters. */
export const CHARACTERS_PER_VALUE = 64;
