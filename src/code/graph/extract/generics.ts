import { wordSet } from "../../../base/text.ts";
import { STEP, UNKNOWN } from "../facts.ts";
import { derive, instance } from "./collector.ts";
import { Link, type Reference } from "./scope.ts";

/** Their members are, near enough, those of their first argument. */
const TRANSPARENT = wordSet(`Promise PromiseLike Awaited Readonly Partial Required NonNullable Pick Omit Mocked
  Final ClassVar Annotated Type type Awaitable Box Rc Arc Option Result Mutex RwLock RefCell Cow Pin Task ValueTask`);
/** They hold their last argument. */
const COLLECTIONS = wordSet(`Array ReadonlyArray Set ReadonlySet Map ReadonlyMap WeakMap Record Iterable AsyncIterable
  list set dict List Dict Sequence Mapping Iterator Vec VecDeque HashMap BTreeMap HashSet BTreeSet ArrayList Collection
  Optional Stream IEnumerable IList ICollection IReadOnlyList IReadOnlyCollection Dictionary IDictionary`);

/** The type `base<...types>`, in any language. */
export function applied(base: Reference, types: readonly Reference[]): Reference {
  const name = base instanceof Link ? base.step.replace(".", "") : "";
  const [first = UNKNOWN] = types;
  if (name === "ReturnType") return derive(first, STEP.result);
  if (TRANSPARENT.has(name) && types.length) return instance(first);
  if (COLLECTIONS.has(name)) return derive(types.at(-1) ?? UNKNOWN, STEP.wrapped);
  return derive(base, STEP.generic);
}
