export const MOST_NAMES_AT_ONCE = 200;
export const LONGEST_NAME = 100;
