export const RULES: readonly { id: string; description: string }[] = [];
