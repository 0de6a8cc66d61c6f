/** `Store.save` is found in code as `save`. */
export function lastPartOf(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}

/** Whether `name` is the qualified name, or its end. */
export function isNamed(qualifiedName: string, name: string): boolean {
  return qualifiedName === name || qualifiedName.endsWith(`.${name}`);
}
