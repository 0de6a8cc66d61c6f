import { describe, expect, it } from "vitest";
import { described, graphOf } from "./project.ts";
import { SAMPLES } from "./samples.ts";

async function summary(files) {
  const graph = await graphOf(files);
  const uses = graph.edges().filter(({ kind }) => kind !== "imports");
  const unused = graph
    .symbols()
    .filter((symbol) => !symbol.calledFromOutside && !uses.some(({ to }) => to.id === symbol.id));
  return [
    ...uses.map(described).sort(),
    ...unused.map(({ kind, qualifiedName }) => `unused ${kind} ${qualifiedName}`),
  ].join("\n");
}

describe("every use is found, and only unused code is left", () => {
  it("in typescript", async () => {
    expect(await summary(SAMPLES.typescript)).toMatchInlineSnapshot(`
      "Page calls View
      Store extends Saver
      Store.save references Store.limit
      Store.save references Store.save.force
      TABLE.stop references onStop
      late calls nightly
      onStop references Mode
      onStop references Mode.Fast
      open constructs Store
      open references Store
      run calls Saver.save
      run calls Store.save
      run calls Store.save ~
      run calls open
      run calls run.other
      run references Saver
      run references nightly ~
      run references run.other
      run references run.saver
      src/main.ts calls run
      src/main.ts references TABLE
      src/main.ts references TABLE.stop
      unused parameter Saver.save.force
      unused method Store.unused
      unused function late
      unused function Page"
    `);
  });

  it("in commonjs", async () => {
    expect(await summary(SAMPLES.commonjs)).toMatchInlineSnapshot(`
      "add references add.x
      go calls Queue.push
      go calls add
      go calls sub
      go constructs Queue
      go references go.thing
      unused function go"
    `);
  });

  it("in python", async () => {
    expect(await summary(SAMPLES.python)).toMatchInlineSnapshot(`
      "Cart.__init__ references Item
      Cart.total references Cart.items
      Cart.total references Item.price
      Cart.total references LIMIT
      Gift extends Cart
      Gift.total calls Cart.total
      Gift.total references Cart.total.tax
      test_total calls Cart.total
      test_total calls Gift.total ~
      test_total constructs Cart
      test_total constructs Item
      test_total references Cart.__init__.owner
      test_total references Item.price
      test_total references test_total.LIMIT
      unused method Cart.unused
      unused class Gift"
    `);
  });

  it("in go", async () => {
    expect(await summary(SAMPLES.go)).toMatchInlineSnapshot(`
      "Open constructs Store
      Open references Store
      Open references Store.Name
      Store extends base
      Store.Save references Large
      Store.Save references base.size
      main calls Open
      main calls Store.Save
      main references report
      unused method Store.unused
      unused constant Small"
    `);
  });

  it("in rust", async () => {
    expect(await summary(SAMPLES.rust)).toMatchInlineSnapshot(`
      "Store.save calls Store.flush
      check calls Store.save
      check calls open
      open constructs Store
      open references Store
      open references Store.size
      tests.helps calls helper
      unused method Store.unused
      unused function check"
    `);
  });

  it("in java", async () => {
    expect(await summary(SAMPLES.java)).toMatchInlineSnapshot(`
      "App.main calls Store.save
      App.main constructs Store
      Store extends Base
      Store.save calls Base.log
      Store.save references Base.MAX
      Store.save references Store.save.size
      Store.save references Store.size
      unused method Store.unused
      unused class Store
      unused method Store.save"
    `);
  });

  it("in c-sharp", async () => {
    expect(await summary(SAMPLES["c-sharp"])).toMatchInlineSnapshot(`
      "App.Main calls Store.Save
      App.Main constructs Store
      App.Main constructs Store
      App.Main references Store.Save.force
      App.Main references Store.Size
      Store.Save references Store.Size
      unused method Store.Unused"
    `);
  });

  it("in ruby", async () => {
    expect(await summary(SAMPLES.ruby)).toMatchInlineSnapshot(`
      "Shop.Store extends Shop.Logs
      Shop.Store references Shop.Store.check ~
      Shop.Store.save calls Shop.Logs.log
      Shop.Store.save references Shop.LIMIT
      Shop.Store.save references Shop.Store.size
      run calls Shop.Store.save
      run constructs Shop.Store
      run references Shop
      run references Shop.Store.save.force
      run references run.log
      unused function run
      unused method Shop.Store.unused"
    `);
  });
});
