/** A small project in each language. */
export const SAMPLES = {
  typescript: {
    "tsconfig.json": '{ "extends": "./base.json" }',
    "base.json": '{ // aliases\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } }, }',
    "lib/package.json": '{ "name": "@acme/lib", "exports": { ".": { "import": "./dist/index.js" } } }',
    "lib/src/index.ts": 'export * from "./store.js";\nexport { open as connect } from "./store.js";',
    "lib/src/store.ts": `export interface Saver { save(force: boolean): void }
export class Store implements Saver {
  constructor(private readonly limit = 1) {}
  save(force: boolean) { return force && this.limit; }
  unused() {}
}
export function open(): Promise<Store> { return Promise.resolve(new Store()); }
export enum Mode { Fast }`,
    "src/view/index.tsx": "export default function View() { return <div />; }",
    "src/view/page.tsx": 'import Anything from ".";\nexport const Page = () => <Anything />;',
    "src/jobs.ts": "export function nightly() {}",
    "src/main.ts": `import { connect, type Saver, Mode } from "@acme/lib";
import * as jobs from "@/jobs";
const onStop = () => Mode.Fast;
const TABLE = { stop: onStop };
async function run(saver: Saver, other) {
  (await connect()).save(true);
  saver.save(false);
  const onStop = other;
  onStop();
  return Object.values(jobs);
}
async function late() { const { nightly } = await import("./jobs.js"); nightly(); }
it("runs", () => { run(TABLE.stop); });`,
  },
  commonjs: {
    "a.js": "function add(x) { return x; }\nmodule.exports = { add, sub() {} };",
    "b.js": "module.exports = class Queue { push() {} };",
    "c.js": `const { add: plus } = require("./a");
const Line = require("./b");
exports.go = function (thing) { plus(); require("./a").sub(); new Line().push(); [].push(); thing.sub(); };`,
  },
  python: {
    "src/shop/__init__.py": "from .cart import Cart as Basket",
    "src/shop/cart.py": `LIMIT = 3
@dataclass
class Item:
    price: int
class Cart:
    def __init__(self, owner):
        self.items: list[Item] = []
    def total(self, tax=0):
        for item in self.items:
            yield item.price * LIMIT
    def unused(self): pass
class Gift(Cart):
    def total(self): return super().total(tax=1)
`,
    "tests/test_cart.py": `import shop
from shop import cart
def test_total(LIMIT):
    shop.Basket(owner=LIMIT).total()
    cart.Item(price=1)
`,
  },
  go: {
    "go.mod": "module example.com/app\n",
    "kv-store/store.go": `package kv
const (
  Small = iota
  Large
)
type base struct{ size int }
type Store struct {
  base
  Name string \`json:"name"\`
}
func Open() (*Store, error) { return &Store{Name: "a"}, nil }
`,
    "kv-store/save.go":
      "package kv\nfunc (s *Store) Save() int { return s.size + Large }\nfunc (s *Store) unused() {}\n",
    "main.go": `package main
import "example.com/app/kv-store"
func report() {}
func main() {
  store, _ := kv.Open()
  store.Save()
  report := report
  report()
}
`,
  },
  rust: {
    "Cargo.toml": '[package]\nname = "my-app"\n',
    "src/lib.rs": "mod store;\nmod extra;\npub use store::{Store, open as connect};",
    "src/store.rs": `pub struct Store { size: u8 }
pub fn open() -> Result<Store> { Ok(Store { size: 1 }) }
fn helper() -> u8 { 1 }
#[cfg(test)]
mod tests { use super::*; #[test] fn helps() { assert_eq!(helper(), 1); } }`,
    "src/extra.rs": `use crate::store::Store;
impl Store { pub fn save(&self) { self.flush() } fn flush(&self) {} fn unused(&self) {} }
impl Drop for Store { fn drop(&mut self) {} }`,
    "tests/it.rs": "use my_app::connect;\nfn check() { let connect = connect().unwrap(); connect.save(); }",
  },
  java: {
    "a/Base.java": "package a;\npublic class Base { protected static final int MAX = 1; void log() {} }",
    "a/Store.java": `package a;
public class Store extends Base {
  private int size;
  public int save(int size) { log(); return size + this.size + MAX; }
  void unused() {}
}`,
    "b/Store.java": "package b;\nclass Store { void save() {} }",
    "c/App.java":
      "package c;\nimport a.Store;\nclass App { public static void main() { var s = new Store(); s.save(1); } }",
  },
  "c-sharp": {
    "Usings.cs": "global using Shop.Data;",
    "Store.cs": "namespace Shop.Data;\npublic partial class Store { public int Size { get; set; } void Unused() {} }",
    "Store.Save.cs": "namespace Shop.Data { partial class Store { public int Save(bool force) => Size; } }",
    "App.cs": `namespace Web;
class App { static void Main() { var store = new Store { Size = 1 }; store?.Save(force: true); } }`,
  },
  ruby: {
    "store.rb": `module Shop
  LIMIT = 3
  module Logs
    def log; end
  end
  class Store
    include Logs
    attr_reader :size
    before_save :check
    def save(force: false)
      log
      @size + LIMIT
    end
    def check; end
    def unused; end
  end
end`,
    "app.rb": "def run(log)\n  store = Shop::Store.new\n  store.save(force: log)\nend",
  },
};
