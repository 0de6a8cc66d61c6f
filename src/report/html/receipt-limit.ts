/** The largest chain that the page holds or opens. It is kept whole in the browser's memory. */
export const MAX_PAGE_MIB = 64;
